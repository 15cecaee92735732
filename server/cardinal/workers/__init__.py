"""Restartable child processes, for native code that can crash or hang."""
