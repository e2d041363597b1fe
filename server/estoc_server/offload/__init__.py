"""Work that cannot be cut into slices runs in other processes. A thread would hold the GIL against the tables."""
