"""Aggregators, scalers and layers, in torch."""
