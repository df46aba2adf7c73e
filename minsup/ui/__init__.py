"""The Streamlit app. No other part imports Streamlit."""
