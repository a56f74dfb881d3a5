"""By hand: one layer, worked on the user's own numbers."""
