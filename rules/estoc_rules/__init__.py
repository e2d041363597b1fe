"""Pure game logic: no I/O in play, no clock, no global random."""
