"""A study of the papers as files: HTML, CSV, LaTeX and the saved runs."""
