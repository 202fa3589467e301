"""The bqplot panels, one a file, and the board that keeps them up to date."""
