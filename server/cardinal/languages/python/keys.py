"""The keys on which Python's extractor and resolver agree."""

# In a Python file's `Body.bases`: the modules that `pytest_plugins` lists.
PLUGINS = "pytest plugins"


def assigned_key(class_name: str, name: str) -> str:
    """In a Python file's `Body.values`: an attribute that only `self.name = ...` makes."""
    return f"{class_name}.{name}="


def fixture_key(name: str, class_name: str = "") -> str:
    """In a Python file's `Body.values`: the function that provides a pytest fixture."""
    return f"fixture {class_name} {name}"
