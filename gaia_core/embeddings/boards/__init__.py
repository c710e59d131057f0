"""Stored scores as ranked boards, with their intervals."""
