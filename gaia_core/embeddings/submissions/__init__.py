"""A model's vectors: reading them, scoring them and storing the scores."""
