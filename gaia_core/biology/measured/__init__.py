"""BiologyBench's test on real experiments: the `measured` release, and a user's own differential-expression table."""
