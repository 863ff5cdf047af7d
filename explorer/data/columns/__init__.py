"""Infer each column's type, and parse its cells."""
