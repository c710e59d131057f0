"""Files from the web: pinned by hash, checked, and kept in the cache."""
