"""What everything at the table is made of: the state, its parts, the step loop, secrets and words."""
