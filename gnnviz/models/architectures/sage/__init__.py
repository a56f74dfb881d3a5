"""GraphSAGE (Hamilton et al., 2017)."""
