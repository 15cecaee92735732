"""Definitions from syntax trees: `walk` is shared, and each language has a module with `RULES`."""
