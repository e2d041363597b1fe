"""What every fight has, whatever the game: roster, turns, steps, prompts, effects, secrets, views."""
