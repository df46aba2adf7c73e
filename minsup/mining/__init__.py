"""From transactions and a request to frequent itemsets."""
