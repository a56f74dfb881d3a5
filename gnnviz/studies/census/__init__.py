"""The census: how many pairs of a collection's graphs each method leaves together."""
