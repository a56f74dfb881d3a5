"""The small experiments of the Aggregators and Scalers pages."""
