"""What outlasts a fight: opening and closing, seats, undo, free rolls and notes."""
