"""PHP's namespaces. `syntax.links.php` explains the specifiers."""

from __future__ import annotations

from cardinal.languages.php.keys import COMPOSER, PHP
from cardinal.linking import values as v
from cardinal.linking.memo import remembered
from cardinal.linking.packaged import PackagedResolver
from cardinal.linking.paths import folder_of, join, upward
from cardinal.linking.values import EXTERNAL, Values


class PhpResolver(PackagedResolver):
    family = "php"
    platform = PHP
    keeps_fields_apart = True

    def resolve(self, path: str, specifier: str) -> Values:
        if specifier.startswith("./"):
            found = self.project.first_existing(
                join(each, specifier) for each in upward(folder_of(path))
            )
            return (v.module(found),) if found else ()
        for name in specifier.split("|"):
            if definitions := self.defined(path, name):
                return definitions
        return () if self._is_missing(specifier) else EXTERNAL

    def _is_missing(self, name: str) -> bool:
        """Whether Composer would seek `name` in this project, where it is no folder either."""
        if "|" in name:
            return False
        for prefix, folder in self._autoloaded():
            if name.startswith(prefix):
                below = join(folder, name.removeprefix(prefix).replace(".", "/"))
                return not self.project.has_folder(below)
        return False

    @remembered
    def _autoloaded(self) -> tuple[tuple[str, str], ...]:
        """The project's own namespaces with their folders, longest first."""
        found = [
            (prefix, join(folder_of(path), folder))
            for path in self.project.providers(COMPOSER)
            for prefix, folder in self.project.trait(path, "namespaces")
        ]
        return tuple(sorted(found, key=lambda pair: -len(pair[0])))


RESOLVER = PhpResolver
