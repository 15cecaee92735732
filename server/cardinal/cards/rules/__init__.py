"""The rules: on a card's form, on its values, on a file, and across the repository."""
