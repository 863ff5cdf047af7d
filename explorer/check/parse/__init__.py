"""Parsers for the decision trees that students' programs print."""
