"""Turn test files into the commands that run them. Each family of runners has a module here."""
