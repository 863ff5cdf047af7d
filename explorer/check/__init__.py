"""The tree checker: parses a submitted tree, compares it with the reference tree, and diagnoses the differences."""
