"""The mining algorithms: arrays and an integer count in, arrays out."""
