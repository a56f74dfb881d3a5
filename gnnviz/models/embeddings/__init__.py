"""Real forward passes, and the classes that their embeddings form."""
