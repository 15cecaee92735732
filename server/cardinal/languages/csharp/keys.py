"""The keys on which C#'s extractor and resolver agree."""

DOTNET = "dotnet"
# Provided by each project file, and by each file that has global usings.
PROJECTS, GLOBAL_USINGS = "dotnet-projects", "dotnet-global-usings"
# Ends a name in `Body.values` that holds the type that an extension extends.
RECEIVER_MARK = "#receiver"


def extension_key(name: str) -> str:
    """Provided by the files with an extension member of this name."""
    return f"dotnet-extension:{name}"
