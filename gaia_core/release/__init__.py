"""Table schemas, the one file reader, and the Release."""
