"""One module for each family of languages, each with a `RESOLVER`. They load on first use."""
