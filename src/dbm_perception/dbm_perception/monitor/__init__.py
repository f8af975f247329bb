"""Fusion, smoothing and the alert policy. Pure: time is an argument."""
