"""Small pieces that any page is built from."""
