"""Questions about cards. Only `indexed` needs the index."""
