"""Aggregators and degree scalers: on tensors, and exactly on typed multisets."""
