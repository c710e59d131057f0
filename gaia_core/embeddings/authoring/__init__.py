"""Making a suite: from a host's expression matrix and label table, and the built-in ones."""
