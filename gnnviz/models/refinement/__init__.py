"""Exact colour refinement, and what is built on it."""
