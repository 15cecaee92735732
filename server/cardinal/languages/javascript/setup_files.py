"""The files that a JavaScript test runner loads before a test."""

from __future__ import annotations

from collections.abc import Iterator

from cardinal.languages.javascript.keys import RUNNERS
from cardinal.languages.javascript.modules import ModuleFinder
from cardinal.linking.globs import files_matching
from cardinal.linking.memo import remembered
from cardinal.linking.paths import folder_of, is_within, join
from cardinal.linking.values import Values


class SetupFinder(ModuleFinder):
    def setup_files(self, path: str) -> list[str]:
        own = self.project.trait(path, "tested_with")
        before, is_cypress, _ = f"/{path}".rpartition("/cypress/")
        if is_cypress:
            support = join(before[1:], "cypress/support/{e2e,component,index}.*")
            return files_matching(self.project, support)
        return [
            each for config in self._runners(folder_of(path), own) for each in self._loaded(config)
        ]

    def mocks(self, folder: str, specifier: str) -> Values:
        """A module's mock lies beside it, and a package's in the root."""
        for real in self.find(folder, specifier):
            if real.path:
                home, _, name = real.path.rpartition("/")
                return self.find(home, f"./__mocks__/{name.rpartition('.')[0]}")
        package = self.package_folder(folder)
        homes = (package, join(package, "src"))
        name = specifier.removeprefix("node:")
        return next(filter(None, (self.find(e, f"./__mocks__/{name}") for e in homes)), ())

    @remembered
    def _runners(self, folder: str, own: str | None) -> tuple[str, ...]:
        """The configs that apply to the tests in a folder that import the runner `own`."""
        scopes = {
            config: scope
            for config in self.project.providers(RUNNERS)
            if is_within(folder, scope := self._scope(config))
        }
        runners = {config: self.project.trait(config, "runner") for config in scopes}
        if any(runners[e] == "playwright" and scopes[e] != folder_of(e) for e in scopes):
            own = own or "playwright"
        fitting = [
            config
            for config, runner in runners.items()
            if runner == own
            or (not own and runner != "playwright" and self.project.trait(config, "is_for_all"))
        ]
        deepest = max((len(scopes[config]) for config in fitting), default=0)
        nearest = [config for config in fitting if len(scopes[config]) == deepest]
        inherits = any(self.project.trait(config, "inherits") for config in nearest)
        return tuple(fitting if inherits else nearest)

    def _scope(self, config: str) -> str:
        """The folder of the tests that a config is for."""
        folder = folder_of(config)
        is_jest = self.project.trait(config, "runner") == "jest"
        named = self.project.trait(config, "bases" if is_jest else "tests")
        return join(folder, named[0]) if len(named) == 1 else folder

    @remembered
    def _loaded(self, config: str) -> tuple[str, ...]:
        folder = folder_of(config)
        bases = [*(join(folder, each) for each in self.project.trait(config, "bases")), folder]
        found = [config] if self.project.family(config) else []
        for written in self.project.trait(config, "setup"):
            # Vitest takes `setup.ts` for a file, and Mocha for a package.
            specifiers = (f"./{written}", written)
            options = (self.find(base, each) for each in specifiers for base in bases)
            found += next(filter(None, ([v.path for v in each if v.path] for each in options)), [])
        runner = self.project.trait(config, "runner")
        if runner == "playwright" and self.project.trait(config, "has_setup_project"):
            found += files_matching(self.project, join(self._scope(config), "**/*.setup.*"))
        if runner == "jest":
            for root in self.project.trait(config, "roots") or (".", "src"):
                found += self._package_mocks(join(bases[0], root))
        return tuple(found)

    def _package_mocks(self, root: str) -> Iterator[str]:
        """Jest uses these unasked, unlike the mocks of the project's own modules."""
        mocks = join(root, "__mocks__")
        for path in self.project.files_below(mocks):
            if not self.project.exists(join(root, path.removeprefix(f"{mocks}/"))):
                yield path
