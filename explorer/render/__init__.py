"""Screens as pure functions from a model and a view to HTML: shared components, and a package for each page."""
