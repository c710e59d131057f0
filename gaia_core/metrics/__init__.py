"""Statistics on arrays, one file a family. `declared` lists them."""
