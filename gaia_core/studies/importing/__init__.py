"""A user's own table of patients on its way to becoming a release."""
