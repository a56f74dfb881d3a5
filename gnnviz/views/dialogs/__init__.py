"""Share, Export and the model editor. Each is a view that opens over a page."""
