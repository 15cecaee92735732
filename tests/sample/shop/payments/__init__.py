"""Charging and refunding customers."""
