"""The Prune page's widgets."""
