"""The server: Streamlit's navigation, the route that answers the views, and the visitors."""
