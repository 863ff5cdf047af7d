"""The web server around the pages: startup, request validation, routes and session cleanup."""
