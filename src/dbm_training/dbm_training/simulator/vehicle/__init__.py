"""The cabin around the driver, and the cameras in it."""
