"""The census: how many pairs of a collection's graphs each method leaves together.

A package called `census` would replace the function `gnnviz.census` as soon as it was imported.
"""
