"""The experiments of the Scalers page."""
