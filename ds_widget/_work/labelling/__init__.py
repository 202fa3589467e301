"""Saving answers, and choosing each worker's next items."""
