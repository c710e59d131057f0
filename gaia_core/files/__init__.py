"""Bytes to typed tables and matrices, within limits, and outputs written whole. Knows no particular table."""
