"""The Rules page's screens."""
