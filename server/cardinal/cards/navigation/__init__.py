"""Find cards and walk between them: `query`, `show`, `context`, `eval` and `audit`."""
