"""Published methods, as their authors describe them. The estimator classes run these."""
