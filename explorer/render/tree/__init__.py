"""Drawing a tree: its boxes, their Graphviz layout, and SVG or DOT output."""
