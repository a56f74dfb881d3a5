"""Pictures and tables of results. Nothing here needs Streamlit."""
