"""The one process that writes a workspace's index, and its client."""
