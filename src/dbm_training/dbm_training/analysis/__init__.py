"""Scores and reports: how good a finished model is, and how far its confidence can be trusted."""
