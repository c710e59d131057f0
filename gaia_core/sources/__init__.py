"""The built-in releases: download, upstream import and the example generator."""
