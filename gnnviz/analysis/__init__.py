"""From embeddings and colourings to classes, verdicts and explanations."""
