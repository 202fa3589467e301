"""The public estimators, on long frames."""
