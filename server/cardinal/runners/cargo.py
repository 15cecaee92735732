"""`cargo test`: integration tests by their target, and inline tests by their module."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence

from cardinal.linking.paths import folder_of, join
from cardinal.runners.cargo_features import Options, feature_options
from cardinal.runners.manifests import Manifests
from cardinal.runners.suite import Arguments, Suite

_PACKAGE = re.compile(r"^\[package\]", re.M)
_TARGET_NAME = re.compile(r"\w[\w-]*")
_ROOTS = {"src/lib.rs": "--lib", "src/main.rs": "--bins"}


def find_suite(manifests: Manifests, test: str) -> Suite | None:
    for manifest in manifests.above(test, "Cargo.toml"):
        if manifests.search(manifest, _PACKAGE):
            return Cargo("cargo", folder_of(manifest), ("cargo", "test"))
    return None


class Cargo(Suite):
    def select(self, manifests: Manifests, tests: Sequence[str]) -> Iterable[Arguments]:
        runs: dict[Options, list[str]] = {}
        for test in tests:
            for options in feature_options(manifests, self.folder, test) or [()]:
                runs.setdefault(options, []).append(test)
        return [
            [*options, *arguments]
            for options, own in runs.items()
            for arguments in self._filters(manifests, own)
        ]

    def discovers(self, manifests: Manifests, test: str) -> bool:
        return not any(feature_options(manifests, self.folder, test))

    def builds(self, manifests: Manifests, test: str) -> bool:
        return bool(feature_options(manifests, self.folder, test))

    def _filters(self, manifests: Manifests, tests: Sequence[str]) -> Iterable[Arguments]:
        # A filter that matches nothing passes, so where one may be wrong the whole package runs.
        declared = self._declared_targets(manifests)
        targets: dict[str, None] = {}
        modules: dict[str, dict[str, None]] = {}
        for path in map(self.inside, tests):
            if target := declared.get(path) or self._conventional_target(manifests, path, declared):
                targets[target] = None
            elif found := self._module(manifests, path):
                modules.setdefault(found[0], {})[found[1]] = None
            else:
                return [[]]
        commands = [[word for name in targets for word in ("--test", name)]] if targets else []
        return commands + [
            [flag] if "" in names else [flag, "--", *names] for flag, names in modules.items()
        ]

    def _declared_targets(self, manifests: Manifests) -> dict[str, str]:
        """The names of the `[[test]]` targets, by path."""
        try:
            listed = manifests.toml(join(self.folder, "Cargo.toml")).get("test", [])
            named = {join("", each["path"]): each["name"] for each in listed if "path" in each}
            return {path: name for path, name in named.items() if _TARGET_NAME.fullmatch(name)}
        except (LookupError, TypeError, AttributeError):
            return {}

    def _conventional_target(
        self, manifests: Manifests, path: str, declared: dict[str, str]
    ) -> str | None:
        folder, *below = path.split("/")
        if folder != "tests" or "autotests" in manifests.text(join(self.folder, "Cargo.toml")):
            return None
        name, main = below[0].removesuffix(".rs"), f"tests/{below[0]}/main.rs"
        is_target = len(below) == 1 or manifests.exists(join(self.folder, main))
        return declared.get(main, name) if is_target and _TARGET_NAME.fullmatch(name) else None

    def _module(self, manifests: Manifests, path: str) -> tuple[str, str] | None:
        """The flag for a source file's crate, and what the names of its tests begin with."""
        if path in _ROOTS:
            return _ROOTS[path], ""
        folder, *names = path.removesuffix(".rs").removesuffix("/mod").split("/")
        for root, flag in _ROOTS.items() if folder == "src" else ():
            if self._is_declared(manifests, root, names):
                return flag, "".join(f"{name}::" for name in names)
        return None

    def _is_declared(self, manifests: Manifests, root: str, names: list[str]) -> bool:
        """Whether plain `mod` lines lead from a crate's root through these modules."""
        text, module = manifests.text(join(self.folder, root)), join(self.folder, "src")
        for name in names:
            declaration = rf"^(pub\S* )?mod {re.escape(name)};"
            if "#[path" in text or not re.search(declaration, text, re.M):
                return False
            module = join(module, name)
            text = manifests.text(f"{module}.rs") or manifests.text(f"{module}/mod.rs")
        return True
