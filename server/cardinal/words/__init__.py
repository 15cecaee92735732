"""Words and terms, as search and card queries both see them."""
