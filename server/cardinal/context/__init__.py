"""Pack what a task needs into a token budget."""

DEFAULT_BUDGET = 4_000
MAX_BUDGET = 200_000
