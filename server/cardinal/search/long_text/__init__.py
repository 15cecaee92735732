"""Search by a pasted text: an issue, a log, a stack trace or a failing test's output."""
