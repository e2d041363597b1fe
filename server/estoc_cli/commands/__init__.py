"""One module for each subcommand, which it exposes as `command`."""
