"""The keys on which Go's extractor and resolver agree."""

# Ends a name in `Body.values` that says how many parameters and results a method has.
ARITY_MARK = "#arity"


def go_interface_key(method: str) -> str:
    """Provided by the files with an interface that has this method."""
    return f"go-interface:{method}"


def go_embedding_key(type_name: str) -> str:
    """Provided by the files with a struct that embeds a type of this name."""
    return f"go-embeds:{type_name}"


def go_module_key(module: str) -> str:
    return f"go-module:{module}"


def go_package_key(folder: str, package: str = "") -> str:
    """The key of what importing `folder` gives or, with a name, of all files of that package."""
    return f"go:{folder}:{package}"
