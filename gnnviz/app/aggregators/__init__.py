"""The parts of the Aggregators page."""
