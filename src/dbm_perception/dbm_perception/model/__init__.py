"""The model folder, its backends, heads and calibration."""
