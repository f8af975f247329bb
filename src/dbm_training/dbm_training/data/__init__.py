"""Manifests, and the pictures that they name."""
