"""PNA, principal neighbourhood aggregation (Corso et al., 2020)."""
