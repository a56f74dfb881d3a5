"""Formats made for graphs, such as GraphML and DOT, and graphs pasted as code."""
