"""Dawid-Skene's running statistics, which follow single answers and single items."""
