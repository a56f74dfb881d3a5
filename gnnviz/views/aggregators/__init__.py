"""Aggregators: compare them side by side, and find where each one fails."""
