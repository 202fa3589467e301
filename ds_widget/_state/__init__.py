"""What a project holds: its events, the state that they add up to, and the lock around it."""
