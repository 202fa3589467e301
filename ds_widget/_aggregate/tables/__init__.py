"""Arrays to DataFrames, and back. Owns every column name."""
