"""Our own analyses of a claim: how far its figure could move, and what else would reach it."""
