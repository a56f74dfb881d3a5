"""Exact arithmetic on typed neighbourhoods. Nothing here needs torch."""
