"""Which Gaia Explorer this is."""

VERSION = "0.2.0"
