"""BiologyBench's charts."""
