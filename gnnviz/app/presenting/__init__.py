"""Save views from any page as a sequence, and present it."""
