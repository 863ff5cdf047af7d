"""Pruning methods, one per module. Each has a `prune` function that returns a PruningResult."""
