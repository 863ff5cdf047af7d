"""Charts as SVG and as plotly figures."""
