"""One module for each command that works on the index."""
