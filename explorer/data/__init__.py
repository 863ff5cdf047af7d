"""Read files into a `Table` of text, and prepare a typed `Dataset` from it."""
