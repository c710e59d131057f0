"""The page of data and uploads."""
