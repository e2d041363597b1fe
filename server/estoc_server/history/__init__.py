"""Readings of a log: replay, audit, statistics and transcripts. Each is fed one line at a time."""
