"""The keys on which Go's extractor and resolver agree."""


def go_module_key(module: str) -> str:
    return f"go-module:{module}"


def go_package_key(folder: str, package: str = "") -> str:
    """The key of what importing `folder` gives or, with a name, of all files of that package."""
    return f"go:{folder}:{package}"
