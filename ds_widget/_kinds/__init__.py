"""The kinds of question, a folder each. No code outside asks which of them it has."""
