"""The keys on which C#'s extractor and resolver agree."""

DOTNET = "dotnet"
# Provided by each project file, and by each file that has global usings.
PROJECTS, GLOBAL_USINGS = "dotnet-projects", "dotnet-global-usings"
