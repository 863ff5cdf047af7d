"""Scoring each attribute's tests at a node, and choosing one."""
