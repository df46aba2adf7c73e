"""Functions from results to Plotly figures, for the app, the command line and notebooks."""
