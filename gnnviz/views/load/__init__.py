"""The Load dialog."""
