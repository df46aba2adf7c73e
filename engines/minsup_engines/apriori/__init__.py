"""Apriori (Agrawal & Srikant 1994) and its hash-based variant.

`candidates` joins and prunes, `trie` counts, and `levels` alternates the two. `classic` and
`hashing` differ in their C2 and in whether transactions are trimmed. Both keep items in label
order, as the textbooks do.
"""
