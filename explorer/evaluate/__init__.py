"""Evaluation of a tree on unseen cases: folds, metrics, comparisons and parameter sweeps."""
