"""Tasks, the training loop, ceilings and saved models."""
