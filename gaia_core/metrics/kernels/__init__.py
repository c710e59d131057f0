"""Metrics and resampling on arrays. Knows no biology."""
