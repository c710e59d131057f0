"""BiologyBench: direction tests and their gene audits."""
