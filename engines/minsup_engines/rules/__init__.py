"""Association rules from frequent itemsets: the search, redundancy and Fisher's test."""
