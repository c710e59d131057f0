"""Scoring a user's model through an adapter, and drug priors."""
