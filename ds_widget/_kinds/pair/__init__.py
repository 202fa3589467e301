"""A choice between two candidates, and the ranking of the systems behind them."""
