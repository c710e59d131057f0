"""Numbers and lists as words, and text made safe to show."""
