"""The names that Nuxt and the unplugin plug-ins import unasked."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from cardinal.languages.javascript.keys import AUTO_IMPORTS
from cardinal.languages.javascript.modules import ModuleFinder
from cardinal.linking import values as v
from cardinal.linking.globs import files_matching
from cardinal.linking.memo import remembered
from cardinal.linking.paths import folder_of, is_within, join
from cardinal.linking.values import EXTERNAL, Values
from cardinal.workspace.roles import module_name, role_of

_WORD = re.compile(r"[A-Z]?[a-z\d]+|[A-Z][A-Z\d]*(?![a-z])")
_COMPONENT = re.compile(r"\.(vue|[jt]sx?)$")


class _Scanned(NamedTuple):
    paths: frozenset[str]
    # Those that may pass on the exports of files that are not scanned.
    barrels: list[str]
    # A default export takes its file's name.
    by_name: dict[str, str]


class AutoImports(ModuleFinder):
    def auto_imported(self, path: str, name: str) -> Values:
        for config in self._importing_configs(folder_of(path)):
            servers = (
                join(folder_of(config), e) for e in self.project.trait(config, "servers", ())
            )
            is_server = any(is_within(path, each) for each in servers)
            if found := self._exported(config, is_server, name):
                return found
        return ()

    @remembered
    def _importing_configs(self, folder: str) -> tuple[str, ...]:
        """Those above a folder, nearest first, and then the layers that lie within them."""
        configs = self.project.providers(AUTO_IMPORTS)
        above = [each for each in configs if is_within(folder, folder_of(each))]
        homes = [folder_of(each) for each in above if self.project.trait(each, "has_layers")]
        layers = [
            each
            for each in configs
            if each not in above
            and any(is_within(each, home) for home in homes)
            and role_of(join(folder_of(each), "app.vue")) == "source"
        ]
        return (*sorted(above, key=lambda each: -each.count("/")), *layers)

    @remembered
    def _exported(self, config: str, is_server: bool, name: str) -> Values:
        scanned = self._scanned(config, is_server)
        defining = (path for path, own in self.project.definitions_named(name) if own == name)
        # Asking every scanned file would make each user depend on all of them.
        for path in (*(each for each in defining if each in scanned.paths), *scanned.barrels):
            found = self.evaluator.member((v.module(path),), name)
            if found and found != EXTERNAL:
                return found
        file = scanned.by_name.get(name)
        if not file or self.project.export(file, "default") is None:
            components = {} if is_server else self._components(config)
            file = components.get(name) or components.get(name.removeprefix("Lazy"))
        return self.evaluator.member((v.module(file),), "default") if file else ()

    @remembered
    def _scanned(self, config: str, is_server: bool) -> _Scanned:
        patterns = list(self.project.trait(config, "auto", ()))
        if is_server:
            servers = self.project.trait(config, "servers")
            patterns = [*(f"{each}/utils/**/*" for each in servers), "shared/{utils,types}/*"]
        folder = folder_of(config)
        paths = [path for e in patterns for path in files_matching(self.project, join(folder, e))]
        return _Scanned(
            frozenset(paths),
            [path for path in paths if "/index." in path or self.project.trait(path, "stars")],
            {re.sub(r"[-_](.)", lambda at: at[1].upper(), module_name(p)): p for p in paths},
        )

    @remembered
    def _components(self, config: str) -> dict[str, str]:
        found: dict[str, str] = {}
        for written, is_prefixed in self.project.trait(config, "components", ()):
            pattern = join(folder_of(config), written)
            for path in files_matching(self.project, join(pattern, "**/*")):
                if _COMPONENT.search(path) and role_of(path) != "test":
                    below = path.split("/")[len(pattern.split("/")) : -1] if is_prefixed else []
                    found.setdefault("".join(_component_words(below, path)), path)
        return found


def _component_words(folders: list[str], path: str) -> Iterator[str]:
    """`BaseFooButton` for `base/foo/Button.vue`, and also for `base/foo/FooButton.vue`."""
    own = _WORD.findall(module_name(path))
    prefix = [word for folder in folders for word in _WORD.findall(folder)]
    lowered = [each.lower() for each in prefix], [each.lower() for each in own]
    kept = next(
        at for at in range(len(prefix) + 1) if lowered[0][at:] == lowered[1][: len(prefix) - at]
    )
    return (word[0].upper() + word[1:] for word in (*prefix[:kept], *own))
