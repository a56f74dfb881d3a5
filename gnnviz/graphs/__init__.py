"""Graphs, their features and their drawings."""
