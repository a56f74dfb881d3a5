"""What many layers do to one graph: over-smoothing, influence, and what float32 loses."""
