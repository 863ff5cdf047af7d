"""The state of one browser tab, and operations on it. No module here imports a widget module or a page."""
