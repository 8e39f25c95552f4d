"""The page of starting hands."""
