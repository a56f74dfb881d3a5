"""Each page as a function from its state to panes. Nothing here needs a server."""
