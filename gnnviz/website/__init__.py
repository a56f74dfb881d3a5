"""The gallery, the lessons and a lecturer's sequences, as plain pages for any static host."""
