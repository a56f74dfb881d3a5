"""Layers worked by hand: the architectures' own aggregation, run on exact numbers."""
