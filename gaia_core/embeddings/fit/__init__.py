"""The linear probe on arrays: folds, solvers and metrics."""
