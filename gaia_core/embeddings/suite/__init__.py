"""A suite of datasets and labelled tasks: reading, checking and exporting one."""
