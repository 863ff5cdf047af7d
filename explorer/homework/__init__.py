"""Homework for a class: generating a different table for each student, and grading the submissions."""
