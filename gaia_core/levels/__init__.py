"""The kinds of evidence. Each gives its claims' rows, its checks, lineage and search."""
