"""The Lessons page's widgets."""
