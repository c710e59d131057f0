"""Regions of tissue and the cells in them, for any study or release."""
