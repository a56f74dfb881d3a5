"""GCN, the graph convolutional network (Kipf and Welling, 2017)."""
