"""Seeded exercise tables."""
