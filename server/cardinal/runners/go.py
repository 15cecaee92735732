"""`go test`, which takes packages: files of several folders make it fail."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from cardinal.linking.paths import folder_of
from cardinal.runners.conditions import choices, holds, host
from cardinal.runners.manifests import Manifests
from cardinal.runners.suite import Arguments, Suite

_PACKAGE = re.compile(r"^package ", re.M)
_CONSTRAINT = re.compile(r"^//go:build[ \t](.{1,1000})", re.M)
_OLD_CONSTRAINT = re.compile(r"^// ?\+build (.{1,1000})", re.M)
_PLATFORM = re.compile(
    "aix|android|darwin|dragonfly|freebsd|hurd|illumos|ios|js|linux|nacl|netbsd|openbsd|plan9"
    "|solaris|wasip1|windows|zos"
    "|386|amd64|arm|arm64|loong64|mips(64)?(le)?|ppc64(le)?|riscv64|s390x|sparc64|wasm"
)
# The toolchain sets these, and by custom nobody sets `ignore`.
_RESERVED = re.compile(rf"{_PLATFORM.pattern}|unix|cgo|gc|gccgo|msan|asan|ignore|\w+\..*")
_PROCESSORS = {"x86_64": "amd64", "aarch64": "arm64", "i686": "386"}


def find_suite(manifests: Manifests, test: str) -> Suite | None:
    module = manifests.nearest(test, "go.mod")
    if module is None:
        return None
    needed = _tags(manifests, test) or ()
    tags = ",".join(each for each in needed if each != "race")
    options = ["-race"] * ("race" in needed) + [f"-tags={tags}"] * bool(tags)
    return GoTest("go", folder_of(module), ("go", "test", *options), is_tagged=bool(needed))


@dataclass(frozen=True)
class GoTest(Suite):
    # Then only the packages that ask for the tags get them.
    is_tagged: bool = False

    def everything(self) -> Arguments:
        return ["./..."]

    def select(self, manifests: Manifests, tests: Sequence[str]) -> Iterable[Arguments]:
        folders = dict.fromkeys(self.inside(folder_of(each)) for each in tests)
        return [[folder if folder == "." else f"./{folder}" for folder in folders]]

    def discovers(self, manifests: Manifests, test: str) -> bool:
        return not self.is_tagged and not re.search(r"/([._]|testdata/)", f"/{self.inside(test)}")

    def builds(self, manifests: Manifests, test: str) -> bool:
        return _tags(manifests, test) is not None


def _tags(manifests: Manifests, test: str) -> tuple[str, ...] | None:
    """The fewest tags with which the file is built on this machine. None if there are none."""
    constraint = _constraint(test, manifests.read(test))
    if not constraint:
        return ()
    names = dict.fromkeys(re.findall(r"[\w.]+", constraint))
    system, processor = host()
    given = {system, _PROCESSORS.get(processor, processor), "gc"}
    given |= {name for name in names if name.startswith("go1.")}
    if system != "windows":
        given.add("unix")
    if os.environ.get("CGO_ENABLED") != "0":
        given.add("cgo")
    free = [name for name in names if not _RESERVED.fullmatch(name)]
    return next((tags for tags in choices(free) if holds(constraint, {*given, *tags})), None)


def _constraint(path: str, text: str) -> str:
    """What the file's name and its opening comments demand."""
    head = _PACKAGE.split(text, maxsplit=1)[0]
    parts = _CONSTRAINT.findall(head)[:1] or [
        "||".join(line.split()).replace(",", "&&") for line in _OLD_CONSTRAINT.findall(head)[:10]
    ]
    words = path.rpartition("/")[2].removesuffix(".go").removesuffix("_test").split("_")[1:]
    for word in reversed(words[-2:]):
        if not _PLATFORM.fullmatch(word):
            break
        parts.append(word)
    return "&&".join(f"({''.join(each.split())})" for each in parts)
