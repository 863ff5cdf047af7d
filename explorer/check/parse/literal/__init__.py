"""Parsing trees that are printed as nested literals."""
