"""Everything that the index holds about a file, worked out from its text."""
