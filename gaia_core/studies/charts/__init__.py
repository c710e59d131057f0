"""A study's charts."""
