"""The Lessons page, and the lesson bar shown on the other pages."""
