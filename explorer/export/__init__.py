"""Exports of a tree and its calculations: text, rules, JSON, Python, pictures, handouts and static pages."""
