"""A lecturer's sequence of views."""
