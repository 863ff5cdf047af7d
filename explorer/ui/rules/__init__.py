"""The Rules page's widgets."""
