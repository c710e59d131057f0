"""The charts of gates and gene modules."""
