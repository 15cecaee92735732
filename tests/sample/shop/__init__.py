"""The back end of a small online shop."""
