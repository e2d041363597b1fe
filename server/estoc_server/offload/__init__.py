"""Costly work runs in other processes. A thread would hold the GIL against the tables."""
