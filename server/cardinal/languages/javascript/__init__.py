"""JavaScript and TypeScript, and the scripts of components."""
