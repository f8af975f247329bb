"""Guided recording: the prompts and the labelled bag that they give. Runs without ROS."""
