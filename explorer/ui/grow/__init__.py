"""The Grow page's widgets."""
