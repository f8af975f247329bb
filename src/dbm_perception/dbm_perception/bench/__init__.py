"""Timing on the computer at hand."""
