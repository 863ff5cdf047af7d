"""The Check page's widgets."""
