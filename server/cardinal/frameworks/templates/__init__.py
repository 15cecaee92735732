"""Links from handlers to their templates, and from templates to what code registers for them."""
