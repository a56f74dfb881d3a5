"""The parts of the Scalers page."""
