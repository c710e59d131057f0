"""The patient benchmarks: scores, module alignment and sample lineage."""
