"""What an editor offers on cards, free of any protocol."""
