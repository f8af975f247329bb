"""Image messages to model input, and the health of the picture."""
