"""Keys that an extractor writes and its resolver reads. No name in a program can equal them.

They are here because resolvers also run in front ends, which must not load tree-sitter.
"""

# Before a member's name: any member whose name starts so, as in `getattr(self, "visit_" + kind)`.
STARTING = "*"
# In a script's exports: what `module.exports = ...` and `export = ...` set, and `require` returns.
WHOLE = "="
# Provided by TypeScript declaration files whose names are visible everywhere.
GLOBALS = "script:globals"
# In a Python file's `Body.bases`: the modules that `pytest_plugins` lists.
PLUGINS = "pytest plugins"


def assigned_key(class_name: str, name: str) -> str:
    """In a Python file's `Body.values`: an attribute that only `self.name = ...` makes."""
    return f"{class_name}.{name}="


def fixture_key(name: str, class_name: str = "") -> str:
    """In a Python file's `Body.values`: the function that provides a pytest fixture."""
    return f"fixture {class_name} {name}"
