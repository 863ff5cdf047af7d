"""HTML building blocks shared by all screens: escaping, markup, colours and text measurement."""
