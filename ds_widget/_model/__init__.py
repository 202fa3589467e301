"""Maths on integer codes."""
