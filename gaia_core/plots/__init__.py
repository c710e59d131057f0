"""Frame in, figure out. Shared by the pages and the report."""
