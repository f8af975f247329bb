"""What the driver does: the poses of each action, and the skeleton that takes them."""
