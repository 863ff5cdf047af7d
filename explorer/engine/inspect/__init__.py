"""Recomputes the statistics and cases of a tree's nodes, for display."""
