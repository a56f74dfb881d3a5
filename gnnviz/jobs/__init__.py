"""A pool of warm worker processes, for work that must not hold up a page."""
