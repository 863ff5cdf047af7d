"""Explaining why a submitted tree differs from the reference tree: a tie, a convention or a mistake."""
