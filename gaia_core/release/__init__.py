"""Table declarations, the Release, its manifest, and folders of tables."""
