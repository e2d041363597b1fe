"""Logs in one SQLite file, for a machine with no Redis."""
