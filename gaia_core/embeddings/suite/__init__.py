"""A suite of datasets and labelled tasks: reading, making and exporting one."""
