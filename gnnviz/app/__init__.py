"""Streamlit widgets, and the board's JavaScript and CSS."""
