"""Sheets and encounters as files, for any ruleset: JSON, YAML, CSV and xlsx."""
