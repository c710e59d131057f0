"""Drug priors: building them from cells, reading them, and adding them to tissue."""
