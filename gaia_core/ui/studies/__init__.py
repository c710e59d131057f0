"""A study's page, and the form that makes one."""
