"""Two models on the rows that they share."""
