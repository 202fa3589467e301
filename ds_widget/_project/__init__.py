"""Joins the log, the model and the routing."""
