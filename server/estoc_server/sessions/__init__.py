"""Sessions: their stored logs, and their life in the memory of a node."""
