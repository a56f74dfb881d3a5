"""Train: race small models live, under the WL ceiling."""
