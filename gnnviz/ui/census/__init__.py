"""The Census page."""
