"""The Explore page: its board, the route that answers it, and its dialogs."""
