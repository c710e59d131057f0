"""The page of embedding boards."""
