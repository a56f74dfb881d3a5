"""Depth: over-smoothing and influence, through many layers."""
