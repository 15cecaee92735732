"""Text in, facts out. Anything that touches tree-sitter runs in a worker."""
