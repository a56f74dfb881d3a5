"""The board without a server: what its script is given, and the pages that carry it."""
