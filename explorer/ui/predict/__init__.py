"""The Predict page's widgets."""
