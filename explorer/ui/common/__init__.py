"""Widgets and menus that several pages use."""
