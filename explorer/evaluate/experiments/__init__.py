"""Experiments: sweeps over a setting, learning curves, and repeats over seeds."""
