"""PHP's namespaces. `surface` explains the specifiers."""

from __future__ import annotations

from cardinal.languages.php import PHPUNIT_CONFIGS, eloquent
from cardinal.languages.php.keys import COMPOSER, PHP
from cardinal.linking import values as v
from cardinal.linking.memo import remembered
from cardinal.linking.packaged import PackagedResolver
from cardinal.linking.paths import folder_of, join, upward
from cardinal.linking.values import EXTERNAL, Value, Values
from cardinal.syntax.facts import FIELD_MARK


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

    def own_member(self, path: str, type_name: str, name: str) -> Values:
        own = super().own_member(path, type_name, name)
        method = f"{type_name}.{name.removesuffix(FIELD_MARK)}"
        if name.endswith(FIELD_MARK) and self.project.value(path, method + eloquent.RELATED):
            return (v.definition(path, method), v.definition(path, method + eloquent.RELATED), *own)
        return own

    def outside_member(self, receiver: Value, name: str) -> Values:
        if name.startswith("scope") or name.endswith("Attribute") or not self._is_model(receiver):
            return EXTERNAL
        if name.endswith(FIELD_MARK):
            return self.evaluator.member((receiver,), eloquent.accessor_name(name[:-1]))
        return self.container_member(Value(v.ITEMS, receiver.path, "", (receiver,)), name)

    def container_member(self, container: Value, name: str) -> Values:
        models = tuple(each for each in container.detail if self._is_model(each))
        scopes = self.evaluator.member(models, eloquent.scope_name(name))
        if scopes and scopes[0].form == v.DEFINITION:
            return (*scopes, *v.builtin((container,)))
        return eloquent.query_member(container, name)

    def _is_model(self, found: Value) -> bool:
        return self.inherits_mark(found, eloquent.IS_MODEL)

    def setup_files(self, path: str) -> list[str]:
        config = self.project.first_existing(
            join(folder, name) for folder in upward(folder_of(path)) for name in PHPUNIT_CONFIGS
        )
        if config is None:
            return []
        named = (*self.project.trait(config, "bootstrap", ()), "tests/Pest.php")
        return list(filter(self.project.exists, (join(folder_of(config), each) for each in named)))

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
