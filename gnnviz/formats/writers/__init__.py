"""The formats that a graph can be saved in."""
