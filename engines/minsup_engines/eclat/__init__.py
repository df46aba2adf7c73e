"""Eclat (Zaki 2000): depth-first search that counts by intersecting sets of transactions.

`projection` narrows the data to one first item (with `tails`), `bitsets` turns what is left into
bits, and `frequent` and `closed` search them.
"""
