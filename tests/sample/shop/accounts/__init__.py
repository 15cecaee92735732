"""Signing customers in."""
