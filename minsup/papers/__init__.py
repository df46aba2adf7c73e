"""The experiments of two papers, and a verdict on each of their claims.

`sweeps` declares what is measured, and `study` measures it. `experiments` turns the runs into
tables and plots, and `claims` into verdicts.
"""
