"""One module for each kind of question. A query takes a snapshot and returns a frozen result."""
