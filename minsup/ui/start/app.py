"""The script that `minsup app` runs.

It has a folder to itself because Streamlit puts a script's folder on the import path, and reads
the `.streamlit` and `pages` beside it.
"""

from minsup.ui.shell import main

main()
