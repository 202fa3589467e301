"""Review: the lead settles the items that more answers will not finish."""
