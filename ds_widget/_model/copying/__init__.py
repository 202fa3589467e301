"""Finds people who repeat another person."""
