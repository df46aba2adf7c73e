"""`streamlit run app.py`. The settings in .streamlit/ keep the server private."""

from minsup.ui.shell import main

main()
