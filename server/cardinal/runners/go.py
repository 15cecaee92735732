"""`go test`, which takes packages: files of several folders make it fail."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence

from cardinal.linking.paths import folder_of
from cardinal.runners.manifests import Manifests
from cardinal.runners.suite import Arguments, Suite

# Only the tags that projects use to set tests apart. Others name a platform or a feature.
_TAG = re.compile(
    r"^//go:build (\w{0,30}(?:integration|e2e|unit|acceptance|slow|test)\w*+)\r?$", re.M
)


def find_suite(manifests: Manifests, test: str) -> Suite | None:
    module = manifests.nearest(test, "go.mod")
    if module is None:
        return None
    tag = _TAG.search(manifests.read(test))
    return GoTest("go", folder_of(module), ("go", "test", *([f"-tags={tag[1]}"] if tag else [])))


class GoTest(Suite):
    def everything(self) -> Arguments:
        return ["./..."]

    def select(self, manifests: Manifests, tests: Sequence[str]) -> Iterable[Arguments]:
        folders = dict.fromkeys(self.inside(folder_of(each)) for each in tests)
        return [[folder if folder == "." else f"./{folder}" for folder in folders]]
