"""Training, censuses, audits, and the experiments behind each view."""
