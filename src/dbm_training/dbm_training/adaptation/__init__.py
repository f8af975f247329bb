"""Fitting a model to a new cabin or camera from a few labelled frames."""
