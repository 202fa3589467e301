"""Bringing a file's items and answers into a project."""
