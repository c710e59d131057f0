"""The overview, and the pages of claims and comparison."""
