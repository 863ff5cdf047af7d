"""Parsing trees that are printed as indented text or as rules."""
