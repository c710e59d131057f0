"""The larger parts of each page."""
