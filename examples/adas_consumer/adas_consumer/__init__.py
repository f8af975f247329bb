"""How an ADAS takes DBM's alerts."""
