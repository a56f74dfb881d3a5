"""Architectures, aggregators, refinement and forward passes."""
