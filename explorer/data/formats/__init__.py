"""Parse files into tables of text: one module per format, and their shared code."""
