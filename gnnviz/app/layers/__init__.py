"""The parts of the By hand and Depth pages."""
