"""The answers to a pair, and their codes."""

SIDES = ("left", "right", "tie")
LEFT, RIGHT, TIE = range(3)
