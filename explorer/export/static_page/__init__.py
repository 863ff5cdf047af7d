"""Pages that need no server: every screen is rendered in advance, and a script looks it up by state."""
