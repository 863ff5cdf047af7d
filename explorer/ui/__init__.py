"""The Streamlit app: widgets, session state and the server."""
