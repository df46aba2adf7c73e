"""Vertically sorted Apriori (Lodhi, Arya and Vishwakarma), within a fixed amount of memory.

Items are ranked rarest first. Every itemset lists its ranks in rising order (the horizontal
sort), and every level lists its itemsets in dictionary order (the vertical sort). Itemsets that
differ only in their last item are then neighbours, so one pass folds each such run into a
super-candidate, and the candidates that begin with the same item lie side by side.

Read in this order:

    levels      the loop: generate, count, collect
    candidates  super-candidates, their index, and the frequent itemsets among them
    blocks      the transactions, a block at a time
    counting    shares the work among threads, and chooses between `scan` and `bitmap`
    pruning     Apriori's prune step, which the paper leaves out

`plan` divides the memory, `shelf` and `found` move to disk what does not fit, and `stream` reads
transactions that are never all in memory.
"""
