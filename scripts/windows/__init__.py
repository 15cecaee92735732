"""Run a real Windows Python, with the locked Windows wheels, under Wine."""
