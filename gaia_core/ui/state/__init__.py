"""What the server remembers between clicks."""
