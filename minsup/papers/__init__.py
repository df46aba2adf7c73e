"""The experiments of two papers, and a verdict on each of their claims.

`sweeps` declares what is measured, and `runs` measures it. `experiments` turns the runs into tables
and plots, `verdicts` judges the claims, and `article` joins the two.
"""
