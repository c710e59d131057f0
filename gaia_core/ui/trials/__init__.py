"""The page of trial response rates."""
