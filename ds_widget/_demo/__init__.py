"""The demo: its notebook, its tickets and its simulated colleagues."""
