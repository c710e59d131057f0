"""Gaia Explorer."""
