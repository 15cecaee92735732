"""Maven and Gradle."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath

from cardinal.linking.paths import folder_of, join
from cardinal.runners.classes import class_names, has_nested_tests
from cardinal.runners.manifests import Manifests
from cardinal.runners.suite import Arguments, Suite, as_argument, relative

_GRADLE_BUILDS = ("build.gradle", "build.gradle.kts")
_GRADLE_SETTINGS = ("settings.gradle", "settings.gradle.kts")
_WRAPPERS = {"mvn": ("mvnw", "mvnw.cmd"), "gradle": ("gradlew", "gradlew.bat")}
_SOURCE_SET = re.compile(r"(?:^|/)src/(test|[a-z]\w{0,40}Test)/")
# Source sets that are not run by a task of their own name. These tasks take no filter.
_TASKS = {"commonTest": "allTests", "androidTest": "connectedAndroidTest"}
_ANDROID = re.compile(r"^android ?\{", re.M)
_MAY_MATCH_NOTHING = ("-Dsurefire.failIfNoSpecifiedTests=false", "-DfailIfNoTests=false")
_SUREFIRE_DEFAULT = re.compile(r"/Test\w*\.\w+$|(Tests?|TestCase)\.\w+$")


def find_suite(manifests: Manifests, test: str) -> Suite | None:
    build = manifests.nearest(test, "pom.xml", *_GRADLE_BUILDS, *_GRADLE_SETTINGS)
    if build is None:
        return None
    if build.endswith("pom.xml"):
        folder = _reactor(manifests, build)
        return Maven("maven", folder, (_program(manifests, folder, "mvn"), "test"))
    folder = folder_of(manifests.nearest(build, *_GRADLE_SETTINGS) or build)
    source_set = _SOURCE_SET.search(test)
    task = source_set[1] if source_set else "test"
    project = test[: source_set.start()] if source_set else folder_of(build)
    return Gradle(
        "gradle",
        folder,
        (_program(manifests, folder, "gradle"),),
        project=max(project, folder_of(build), key=len),
        task=_TASKS.get(task, task),
        filters=task not in _TASKS and not manifests.search(build, _ANDROID),
    )


class Maven(Suite):
    def select(self, manifests: Manifests, tests: Sequence[str]) -> Iterable[Arguments]:
        if names := class_names(manifests, tests):
            return [self._in_modules(manifests, tests, [_filter(manifests, tests, names)])]
        commands = [self._in_modules(manifests, tests, [])]
        # Without a filter, Surefire passes over a class such as `CartIT`.
        if missed := [each for each in tests if not self.discovers(manifests, each)]:
            stems = [PurePosixPath(each).stem for each in missed]
            arguments = [_filter(manifests, missed, stems), *_MAY_MATCH_NOTHING]
            commands.append(self._in_modules(manifests, missed, arguments))
        return commands

    def _in_modules(
        self, manifests: Manifests, tests: Sequence[str], arguments: list[str]
    ) -> Arguments:
        poms = (manifests.nearest(each, "pom.xml") or "" for each in tests)
        modules = list(dict.fromkeys(self.inside(folder_of(each)) for each in poms))
        if modules == ["."]:
            return arguments
        # The modules that these need are built too, and hold none of the tests.
        arguments = list(dict.fromkeys([*arguments, *_MAY_MATCH_NOTHING]))
        can_be_listed = all(re.fullmatch(r"[\w.][\w ./-]*", each) for each in modules)
        return ["-pl", ",".join(modules), "-am", *arguments] if can_be_listed else arguments

    def discovers(self, manifests: Manifests, test: str) -> bool:
        return _SUREFIRE_DEFAULT.search(f"/{test}") is not None


@dataclass(frozen=True)
class Gradle(Suite):
    project: str = ""
    task: str = "test"
    filters: bool = True

    def everything(self) -> Arguments:
        # By its folder, since the settings may give a project any name.
        if self.project != self.folder:
            return ["-p", as_argument(self.inside(self.project)), self.task]
        return [f":{self.task}"]

    def select(self, manifests: Manifests, tests: Sequence[str]) -> Iterable[Arguments]:
        names = (self.filters and class_names(manifests, tests)) or ()
        return [[*self.everything(), *(word for name in names for word in ("--tests", name))]]


def _filter(manifests: Manifests, tests: Sequence[str], names: Sequence[str]) -> str:
    # `$*` adds the nested classes.
    ends = ("", "$*") if any(has_nested_tests(manifests, each) for each in tests) else ("",)
    return "-Dtest=" + ",".join(name + end for name in names for end in ends)


def _reactor(manifests: Manifests, pom: str) -> str:
    """The folder of the outermost project that has this one among its modules."""
    folder = folder_of(pom)
    for outer in manifests.above(pom, "pom.xml"):
        module = re.escape(relative(folder, folder_of(outer)))
        if re.search(rf"<module>(\./)?{module}(/|/pom\.xml)?</module>", manifests.text(outer)):
            folder = folder_of(outer)
    return folder


def _program(manifests: Manifests, folder: str, tool: str) -> str:
    wrapper = manifests.nearest(join(folder, "build"), _WRAPPERS[tool][os.name == "nt"])
    if wrapper is None or not os.access(manifests.root / wrapper, os.X_OK):
        return tool
    path = relative(wrapper, folder)
    return path if "/" in path else f"./{path}"
