"""GAT, the graph attention network (Veličković et al., 2018), and GATv2 (Brody et al., 2022)."""
