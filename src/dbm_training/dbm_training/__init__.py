"""Makes the model folders that dbm_perception runs."""
