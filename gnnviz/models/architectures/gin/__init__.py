"""GIN, the graph isomorphism network, and its ablations (Xu et al., 2019)."""
