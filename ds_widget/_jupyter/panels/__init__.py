"""The bqplot panels, one in each file, and the group that keeps them up to date."""
