"""What the Explore page computes: the threshold landscape, live results and their summaries."""
