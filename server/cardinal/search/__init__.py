"""Query syntax, planning, channels and ranking."""
