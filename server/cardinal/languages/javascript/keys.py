"""The keys on which JavaScript's extractor and resolver agree."""

# In a script's exports: what `module.exports = ...` and `export = ...` set, and `require` returns.
WHOLE = "="
# Provided by TypeScript declaration files whose names are visible everywhere.
GLOBALS = "script:globals"
