"""Testing a student's program by its trees or predictions for a suite of small tables. The caller runs it."""
