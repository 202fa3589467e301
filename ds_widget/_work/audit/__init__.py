"""The audit: checking labels blind, and what that shows."""
