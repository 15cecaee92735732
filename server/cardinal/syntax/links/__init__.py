"""What a file imports, offers and uses, before anything is resolved against other files."""
