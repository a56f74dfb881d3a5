"""An MLP on each node alone. It sees no edges, so it shows what the edges are worth."""
