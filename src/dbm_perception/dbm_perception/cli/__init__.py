"""The `dbm` command."""
