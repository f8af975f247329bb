"""Bags: reading, writing, replaying and scoring them, without ROS."""
