"""The `estoc` command."""
