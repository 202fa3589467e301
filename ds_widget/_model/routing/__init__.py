"""Arrays to scores: which item next, and when to stop."""
