"""The `dbm-train` command."""
