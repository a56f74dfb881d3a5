"""Scalers: how a layer sees the degree."""
