"""Comparison of the submitted tree with the reference tree."""
