"""`dotnet test`, for one project at a time."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence

from cardinal.linking.paths import folder_of
from cardinal.runners.classes import class_names
from cardinal.runners.manifests import Manifests
from cardinal.runners.suite import Arguments, Suite, WholeSuite, as_argument

# Under this platform each framework has filters of its own.
_OTHER_PLATFORM = re.compile(r"Microsoft\.Testing\.Platform|TestingPlatformDotnetTestSupport|TUnit")


def find_suite(manifests: Manifests, test: str) -> Suite | None:
    project = manifests.nearest(test, "*.csproj")
    if project is None:
        return None
    settings = (project, *manifests.above(project, "global.json", "Directory.Build.props"))
    if any(manifests.search(each, _OTHER_PLATFORM) for each in settings):
        return WholeSuite("dotnet", folder_of(project), ("dotnet", "test"))
    name = as_argument(project.rpartition("/")[2])
    return Dotnet("dotnet", folder_of(project), ("dotnet", "test", name))


class Dotnet(Suite):
    def select(self, manifests: Manifests, tests: Sequence[str]) -> Iterable[Arguments]:
        names = class_names(manifests, tests)
        return [["--filter", "|".join(f"FullyQualifiedName~{n}" for n in names)] if names else []]
