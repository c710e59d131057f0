"""Running an adapter over cases, into a table of a release."""
