"""Meshes, textures, light and the way from them to a camera picture."""
