"""The routes that each framework declares."""
