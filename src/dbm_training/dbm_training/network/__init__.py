"""DBMNet and its losses, in PyTorch."""
