"""The board without a server: in a file, a notebook or the static course."""
