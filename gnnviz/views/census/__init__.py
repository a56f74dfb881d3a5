"""Census: how many pairs of a collection each method confuses, and which."""
