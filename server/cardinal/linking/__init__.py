"""Turns each file's facts into edges. What is here holds for every language."""
