"""PyTorch to LiteRT, float and full-integer."""
