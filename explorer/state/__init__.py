"""Application state and its rules, independent of Streamlit."""
