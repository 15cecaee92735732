"""The SQLite index, the Chroma adapter and the shared vector cache."""
