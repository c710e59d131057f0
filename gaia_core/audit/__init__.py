"""The ledger: reported figure, recomputed value, rows and sources."""
