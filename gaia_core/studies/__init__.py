"""Any study of patients: an outcome, the scores that claim to predict it, and groups."""
