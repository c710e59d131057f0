"""The charts of stress tests, comparisons and lineages."""
