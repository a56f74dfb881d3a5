"""One fixed network in which only the aggregator differs: the model `agg:A`."""
