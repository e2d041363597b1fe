"""A fight's rounds, turns, actions and rolls."""
