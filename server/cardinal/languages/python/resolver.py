"""Python's import system, as far as it can be told without running anything."""

from __future__ import annotations

import builtins
import sys
from typing import Any

from cardinal.languages.python import models
from cardinal.languages.python.keys import PLUGINS, assigned_key, fixture_key
from cardinal.linking import values as v
from cardinal.linking.memo import remembered
from cardinal.linking.paths import folder_of, join, shared_depth, upward
from cardinal.linking.resolver import Resolver
from cardinal.linking.values import EXTERNAL, Value, Values, merge
from cardinal.syntax.facts import FIELD_KINDS
from cardinal.syntax.links import expressions as x
from cardinal.syntax.links.facts import Import
from cardinal.syntax.links.well_known import PLUGIN_FIXTURE
from cardinal.workspace.roles import role_of

_BUILTINS = frozenset(vars(builtins))
# pytest's own fixtures and those of its common plug-ins, none of which starts an application.
_PLAIN_FIXTURES = frozenset(
    {"request", "monkeypatch", "tmp_path", "tmp_path_factory", "tmpdir", "tmpdir_factory", "cache"}
    | {"capsys", "capsysbinary", "capfd", "capfdbinary", "caplog", "recwarn", "pytestconfig"}
    | {"pytester", "testdir", "subtests", "record_property", "mocker", "benchmark", "snapshot"}
    | {"faker", "freezer", "event_loop", "anyio_backend", "requests_mock", "httpx_mock", "self"}
    | {"db", "transactional_db", "settings", "rf", "django_user_model", "admin_user", "mailoutbox"}
)
_SOURCE_FOLDERS = ("src", "lib", "python")
_SETTINGS_FILES = ("pyproject.toml", "setup.cfg")
_PROJECT_FILES = (*_SETTINGS_FILES, "setup.py", "manage.py")


class PythonResolver(Resolver):
    """A package without `__init__.py` is a `PACKAGE` value, named by its folder."""

    def resolve(self, path: str, specifier: str) -> Values:
        name = specifier.lstrip(".")
        if dots := len(specifier) - len(name):
            return self._at(join(folder_of(path), "../" * (dots - 1) + name.replace(".", "/")))
        found = self._absolute(folder_of(path), name)
        # `import redis` in a `redis.py` means the other one, but a package may name itself.
        is_namesake = found == (v.module(path),) and "." not in name and "__init__." not in path
        return EXTERNAL if is_namesake else found

    def imported(self, path: str, statement: Import) -> Values:
        modules = self.evaluator.resolve(path, statement.specifier)
        submodules = merge(self._submodule(each, statement.name) for each in modules)
        return submodules or modules

    def free_name(self, path: str, name: str) -> Values:
        return self._undeclared(path, name) or (EXTERNAL if name in _BUILTINS else ())

    def module_member(self, path: str, name: str) -> Values:
        found = self.evaluator.declared(path, name) or self._undeclared(path, name)
        return found or self._submodule(v.module(path), name)

    def offers_other_names(self, path: str) -> bool:
        return "__init__." in path or bool(self.project.trait(path, "stars"))

    def package_files(self, package: str) -> list[str]:
        return []

    def package_member(self, package: str, name: str) -> Values:
        return self._at(join(package, name))

    def own_member(self, path: str, type_name: str, name: str) -> Values:
        project = self.project
        if project.value(path, assigned_key(type_name, name)) is not None:
            return self._assigned(path, type_name, name)
        return super().own_member(path, type_name, name)

    def outside_member(self, receiver: Value, name: str) -> Values:
        if name not in models.MANAGERS:
            return EXTERNAL
        return (Value(v.ITEMS, receiver.path, "", (receiver,)),)

    @remembered
    def _assigned(self, path: str, type_name: str, name: str) -> Values:
        # Assigning to a base class's property calls it, and does not hide it.
        above = self.evaluator.evaluate(path, x.inherited(type_name, name))
        kinds = {each: self.project.kind(each.path, each.name) for each in above}
        if properties := tuple(each for each in above if kinds[each] == "method"):
            return properties
        # Nor does it make a second field, so a use of it is also a use of the base's.
        names = (assigned_key(type_name, name), f"{type_name}.{name}")
        own = (v.definition(path, each) for each in names)
        return (*own, *(each for each in above if kinds[each] in FIELD_KINDS))

    def container_member(self, container: Value, name: str) -> Values:
        if name == "copy":
            return v.builtin((container,))
        if container.form == v.ITEMS:
            takes_one = name in ("pop", "popleft", "get", "get_nowait", "__next__")
            return v.builtin(container.detail) if takes_one else _query_member(container, name)
        keys, held = container.detail
        if name in ("get", "pop", "setdefault"):
            return v.builtin(held)
        if name in ("keys", "values", "items"):
            item = {"keys": keys, "values": held, "items": (v.pair(keys, held),)}[name]
            return v.builtin((container._replace(form=v.ITEMS, detail=item),))
        return _plain_member(name)

    def special(self, path: str, *payload: Any) -> Values:
        if payload[0] == "starred":
            return self._starred(path, payload[1]) or self.evaluator.declared(path, payload[1])
        if payload[0] == models.MODEL:
            return self._model(path, payload[1])
        return self._fixture(path, *payload[1:])

    def _model(self, path: str, label: str) -> Values:
        """The model that a relation names as `Order` or `shop.Order`."""
        app, _, name = label.rpartition(".")
        own = () if app else self.evaluator.lookup(path, name)
        home = f"/{app}/models" if app else f"/{path.rpartition('models')[0]}models"
        return own or tuple(
            v.definition(each, name)
            for each, qualified in self.project.definitions_named(name)
            if qualified == name and home in f"/{each}"
        )

    def _fixture(self, path: str, name: str, class_name: str) -> Values:
        """The pytest fixture that a parameter asks for."""
        own = self.project.value(path, fixture_key(name, class_name)) if class_name else None
        if own:
            return self.evaluator.evaluate(path, own)
        found = self._fixture_in(path, name) or self._shared_fixture(folder_of(path), name)
        return found or (
            EXTERNAL if name in _PLAIN_FIXTURES else (v.definition("", PLUGIN_FIXTURE),)
        )

    @remembered
    def _shared_fixture(self, folder: str, name: str) -> Values:
        conftests = [join(above, "conftest.py") for above in upward(folder)]
        providers = [path for path in conftests if self.project.exists(path)]
        for conftest in list(providers):
            for plugin in self.project.bases(conftest, PLUGINS) or ():
                found = self.evaluator.evaluate(conftest, plugin)
                providers += [each.path for each in found if each.form == v.MODULE]
        return next(filter(None, (self._fixture_in(path, name) for path in providers)), ())

    def _fixture_in(self, path: str, name: str) -> Values:
        key = fixture_key(name)
        if own := self.project.value(path, key):
            return self.evaluator.evaluate(path, own)
        imported = self.evaluator.lookup(path, name)
        return tuple(
            e for e in imported if e.form == v.DEFINITION and self.project.value(e.path, key)
        )

    def _undeclared(self, path: str, name: str) -> Values:
        """A private variable, which the outline leaves out, or a name from a star import."""
        project = self.project
        if project.value(path, name) is not None or project.bases(path, name) is not None:
            return (v.definition(path, name),)
        return self._starred(path, name)

    def _starred(self, path: str, name: str) -> Values:
        for specifier in reversed(self.stars_offering(path, name)):
            for module in self.evaluator.resolve(path, specifier):
                is_starred = module.form == v.MODULE and self._is_starred(module.path, name)
                if is_starred and (found := self.evaluator.member((module,), name)):
                    return found
        return ()

    def _is_starred(self, path: str, name: str) -> bool:
        listed = self.project.trait(path, "all")
        return not name.startswith("_") if listed is None else name in listed

    def _submodule(self, package: Value, name: str) -> Values:
        if not name:
            return ()
        if package.form == v.PACKAGE:
            return self.package_member(package.name, name)
        folder, _, file = package.path.rpartition("/")
        return self._at(join(folder, name)) if file.startswith("__init__.") else ()

    @remembered
    def _at(self, stem: str) -> Values:
        """The module or package whose path, without an extension, is `stem`."""
        if stem.startswith(".."):
            return EXTERNAL
        package = join(stem, "__init__")
        candidates = (package + ".py", stem + ".py", package + ".pyi", stem + ".pyi")
        if path := self.project.first_existing(candidates):
            return (v.module(path),)
        return (v.package("python", stem),) if self.project.has_folder(stem) else ()

    @remembered
    def _absolute(self, folder: str, dotted: str) -> Values:
        top, _, rest = dotted.partition(".")
        tops = self._tops(folder, top)
        for stem, _ in tops:
            if found := self._at(join(stem, rest.replace(".", "/"))):
                return found
        return () if any(is_regular for _, is_regular in tops) else EXTERNAL

    @remembered
    def _tops(self, folder: str, top: str) -> tuple[tuple[str, bool], ...]:
        """Where a top-level name may be, best first, and whether each is more than a folder."""
        if top in sys.stdlib_module_names:
            # Such names are common inside packages, but seldom meant to shadow the library.
            stems = [] if self._is_package("") else [top, "src/" + top]
            return tuple((stem, True) for stem in stems if self._is_regular(stem))
        stems = [join(root, top) for root in self._roots(folder)]
        if top == self.project.root_name and self._is_package(""):
            stems.insert(0, "")
        stems += sorted(self._elsewhere(top), key=lambda stem: -shared_depth(stem, folder))
        found = [(stem, self._is_regular(stem)) for stem in dict.fromkeys(stems) if self._at(stem)]
        return tuple(sorted(found, key=lambda each: not each[1]))

    @remembered
    def _roots(self, folder: str) -> tuple[str, ...]:
        """The folders that may be on the import path of a file in `folder`, nearest first."""
        roots = []
        if not self._is_package(folder) or self._is_project(folder):
            roots += [folder, *self._declared_roots(folder)]
            roots += filter(self._holds_packages, (join(folder, each) for each in _SOURCE_FOLDERS))
        return (*roots, *(self._roots(folder_of(folder)) if folder else ()))

    @remembered
    def _elsewhere(self, top: str) -> tuple[str, ...]:
        """Top-level packages of that name among the repository's other projects."""
        roots = set()
        for path in self.project.providers(f"python:{top}"):
            root = ("/" + path.removesuffix(".py") + "/").rpartition(f"/{top}/")[0][1:]
            if root not in roots and role_of(path) not in ("test", "vendored", "example"):
                roots.add(root)
        return tuple(join(root, top) for root in sorted(roots) if self._is_import_root(root))

    def _is_import_root(self, folder: str) -> bool:
        if self._is_package(folder):
            return False
        return (
            folder.rpartition("/")[2] in _SOURCE_FOLDERS
            or self._is_project(folder)
            or any(folder in self._declared_roots(above) for above in upward(folder))
        )

    def _declared_roots(self, folder: str) -> list[str]:
        files = (join(folder, name) for name in _SETTINGS_FILES)
        listed = (root for file in files for root in self.project.trait(file, "roots", ()))
        return [join(folder, root) for root in listed]

    def _holds_packages(self, folder: str) -> bool:
        # A `src` with a stray `__init__.py` is still on the path; a package named `lib` is not.
        is_root = folder.endswith("src") or not self._is_package(folder)
        return is_root and self.project.has_folder(folder)

    def _is_regular(self, stem: str) -> bool:
        return any(each.form == v.MODULE for each in self._at(stem))

    def _is_package(self, folder: str) -> bool:
        return self.project.exists(join(folder, "__init__.py"))

    def _is_project(self, folder: str) -> bool:
        return any(self.project.exists(join(folder, name)) for name in _PROJECT_FILES)


def _query_member(objects: Value, name: str) -> Values:
    if name == models.MODEL:
        return tuple(each for each in objects.detail if each.form == v.INSTANCE)
    if name in models.SAME_OBJECTS:
        return v.builtin((objects,))
    if name in models.ONE_OBJECT:
        return v.builtin(objects.detail)
    if name in models.OBJECT_AND_FLAG:
        return v.builtin((v.pair(objects.detail, EXTERNAL),))
    return _plain_member(name)


def _plain_member(name: str) -> Values:
    # A number is a position in a tuple, which a list does not fix.
    return () if name.isdecimal() else EXTERNAL


RESOLVER = PythonResolver
