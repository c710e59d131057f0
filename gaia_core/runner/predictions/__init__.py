"""Finding the ids and the predictions in a user's file, and the table that each row speaks of."""
