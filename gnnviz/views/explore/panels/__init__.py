"""The tabs beside the board's columns."""
