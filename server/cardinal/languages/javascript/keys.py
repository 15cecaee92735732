"""The keys on which JavaScript's extractor and resolver agree."""

# In a script's exports: what `module.exports = ...` and `export = ...` set, and `require` returns.
WHOLE = "="
# Provided by TypeScript declaration files whose names are visible everywhere.
GLOBALS = "script:globals"
# Provided by the configs that declare aliases, that set a test runner up, and that import unasked.
ALIASES = "script:aliases"
RUNNERS = "script:runners"
AUTO_IMPORTS = "script:auto-imports"
# Before a specifier: it is patterns of files, one on each line, or it means a module's mock.
GLOB = "glob:"
MOCK = "mock:"


def variant_key(stem: str) -> str:
    """Provided by a file such as `a/Button.ios.tsx`, whose stem is `a/Button`."""
    return f"script:variant {stem}"
