"""Cardinal: local semantic search, dependents and card diagnostics."""

__version__ = "0.1.0"
