"""Everything that linking may ask about a project. Each question is noted in `consulted`.

Resolvers must learn about other files only through these methods, and cache only through
`cardinal.linking.memo.remembered`. That is what makes an incremental index equal a fresh one.
"""

from __future__ import annotations

import sqlite3
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache, partial
from typing import Any

from cardinal.lazy import lazy
from cardinal.linking.values import Node
from cardinal.store import links, links_keys
from cardinal.store import links_lookups as lookups
from cardinal.store import links_questions as questions
from cardinal.store.links import NO_SHAPES, NO_SURFACE, ShapeTables, SurfaceTables
from cardinal.store.links_keys import KeyRow
from cardinal.syntax.facts import FIELD_KINDS
from cardinal.syntax.links.expressions import Expression
from cardinal.syntax.links.facts import BufferFacts
from cardinal.syntax.links.keys import Mount

_CACHED_FILES = 1024
_CACHED_NAMES = 2048
_CACHED_PATHS = 32768
# After this many questions about names it is quicker to list them all, if they fit in memory.
_NAMES_ASKED_SINGLY = 2000
_MAX_LISTED_NAMES = 150_000


class Project:
    """The stored facts, with those in `overlay` in place of their files'.

    Make a new one when the facts change. Lists of paths are sorted, so that no answer depends on
    the order of indexing. The root folder is "".
    """

    def __init__(
        self,
        db: sqlite3.Connection,
        root_name: str,
        overlay: Mapping[str, BufferFacts] | None = None,
        with_shapes: bool = True,
    ) -> None:
        self.root_name = root_name
        self.consulted: set[int] = set()
        self._db = db
        self._overlay = overlay or {}
        self._with_shapes = with_shapes
        # The keys that the files in `overlay` provide. Whoever resolves them puts them here.
        self.overlay_keys: dict[str, list[KeyRow]] = {}
        self._names_asked = 0
        self._all_names: set[str] | None = None
        self._is_defined = lru_cache(_CACHED_PATHS)(self._load_is_defined)
        self._row = lru_cache(_CACHED_PATHS)(partial(lookups.id_and_family, db))
        self._with_stem = lru_cache(_CACHED_FILES)(partial(lookups.files_with_stem, db))
        self._providers = lru_cache(_CACHED_NAMES)(partial(lookups.providers, db))
        # A large project has thousands of definitions named `new`, and as many types that ask.
        self._named = lru_cache(_CACHED_NAMES)(self._load_named)
        self._by_owner = lru_cache(_CACHED_NAMES)(self._load_by_owner)
        self._surface = lru_cache(_CACHED_FILES)(self._load_surface)
        self._shapes = lru_cache(_CACHED_FILES)(self._load_shapes)

    def exists(self, path: str) -> bool:
        self.consulted.add(questions.code(questions.PATH, path))
        return path in self._overlay or self._row(path) is not None

    def first_existing(self, paths: Iterable[str]) -> str | None:
        return next((path for path in paths if self.exists(path)), None)

    def family(self, path: str) -> str:
        """The file's family; "" if it has none, or does not exist."""
        self.consulted.add(questions.code(questions.PATH, path))
        if path in self._overlay:
            return self._overlay[path].module.family
        row = self._row(path)
        return row[1] if row else ""

    def has_folder(self, folder: str) -> bool:
        """Whether any indexed file lies below `folder`."""
        self.consulted.add(questions.code(questions.FOLDER, folder))
        overlaid = any(path.startswith(folder + "/") for path in self._overlay)
        return not folder or overlaid or links.has_folder(self._db, folder)

    def files_in(self, folder: str) -> list[str]:
        """The files directly inside `folder`."""
        self.consulted.add(questions.code(questions.LISTING, folder))
        found = lookups.files_in(self._db, folder)
        return sorted(found | {p for p in self._overlay if p.rpartition("/")[0] == folder})

    def files_below(self, folder: str) -> list[str]:
        """The files inside `folder`, at any depth."""
        self.consulted.add(questions.code(questions.TREE, folder))
        prefix = folder + "/" if folder else ""
        found = lookups.files_below(self._db, prefix)
        return sorted(found | {p for p in self._overlay if p.startswith(prefix)})

    def files_named(self, basename: str) -> list[str]:
        self.consulted.add(questions.code(questions.BASENAME, basename))
        found = lookups.files_named(self._db, basename)
        return sorted(found | {p for p in self._overlay if p.rpartition("/")[2] == basename})

    def files_with_stem(self, stem: str) -> list[str]:
        self.consulted.add(questions.code(questions.STEM, stem))
        found = self._with_stem(stem)
        return sorted(found | {p for p in self._overlay if questions.stem_of(p) == stem})

    def keys(self, namespace: str, text: str | None = None) -> list[KeyRow]:
        """The providers of a key, or of all in a namespace. Their positions are not watched."""
        self.consulted.add(links_keys.code_of(namespace, text))
        stored = links_keys.with_text(self._db, namespace, text)
        found = [row for row in stored if row.path not in self.overlay_keys]
        for rows in self.overlay_keys.values():
            found += [r for r in rows if r.namespace == namespace and text in (None, r.text)]
        return sorted(found)

    def mounts(self) -> list[tuple[str, Mount]]:
        """Every mount, with the path of its file."""
        self.consulted.add(questions.code(questions.MOUNTS, ""))
        by_path = links.load_mounts(self._db)
        by_path |= {path: facts.body.mounts for path, facts in self._overlay.items()}
        return [(path, mount) for path in sorted(by_path) for mount in by_path[path]]

    def is_defined(self, name: str) -> bool:
        """Whether any definition has this name of its own."""
        self.consulted.add(questions.code(questions.IS_DEFINED, name))
        if self._all_names is not None:
            return name in self._all_names or name in self._overlay_names
        return self._is_defined(name)

    def providers(self, key: str) -> list[str]:
        """The files that list `key` in `Surface.provides`."""
        self.consulted.add(questions.code(questions.PROVIDERS, key))
        found = self._providers(key) - self._overlay.keys()
        return sorted(found | {p for p in self._overlay if key in self._surface(p).provides})

    def definitions_named(self, name: str, kind: str | None = None) -> Sequence[Node]:
        """The path and qualified name of every definition whose own name is `name`."""
        self.consulted.add(questions.code(questions.DEFINERS, name))
        return self._named(name, kind)

    def members_named(self, owner: str, name: str) -> Sequence[Node]:
        """Those of `definitions_named` that belong to something whose own name is `owner`."""
        self.consulted.add(questions.code(questions.DEFINERS, name))
        return self._by_owner(name).get(owner, ())

    def kind(self, path: str, qualified_name: str) -> str | None:
        """The kind of a definition or field in the file's outline, or None if there is none."""
        self.consulted.add(questions.entry_code(questions.SURFACE, path, qualified_name))
        return self._surface(path).definitions.get(qualified_name)

    def binding(self, path: str, name: str) -> Expression | None:
        self.consulted.add(questions.entry_code(questions.SURFACE, path, name))
        return self._surface(path).bindings.get(name)

    def export(self, path: str, name: str) -> Expression | None:
        self.consulted.add(questions.entry_code(questions.SURFACE, path, name))
        return self._surface(path).exports.get(name)

    def trait(self, path: str, name: str, default: Any = None) -> Any:
        self.consulted.add(questions.code(questions.PATH, path))
        self.consulted.add(questions.entry_code(questions.SURFACE, path, name))
        return self._surface(path).traits.get(name, default)

    def value(self, path: str, qualified_name: str) -> Expression | None:
        """An entry of `Body.values`. There are none while imports are being linked."""
        if not self._with_shapes:
            return None
        self.consulted.add(questions.entry_code(questions.SHAPE, path, qualified_name))
        return self._shapes(path).values.get(qualified_name)

    def bases(self, path: str, qualified_name: str) -> tuple[Expression, ...] | None:
        """An entry of `Body.bases`. There are none while imports are being linked."""
        if not self._with_shapes:
            return None
        self.consulted.add(questions.entry_code(questions.SHAPE, path, qualified_name))
        return self._shapes(path).bases.get(qualified_name)

    def names(self, path: str) -> set[str]:
        """Every name for which the file has a kind, a binding, an export, a value or bases."""
        self.consulted.add(questions.code(questions.PATH, path))
        self.consulted.add(questions.entry_code(questions.SURFACE, path, questions.ANY_NAME))
        surface = self._surface(path)
        found = {*surface.definitions, *surface.bindings, *surface.exports}
        if self._with_shapes:
            self.consulted.add(questions.entry_code(questions.SHAPE, path, questions.ANY_NAME))
            found.update(*self._shapes(path))
        return found

    def file_id(self, path: str) -> int | None:
        row = self._row(path)
        return row[0] if row else None

    def _load_is_defined(self, name: str) -> bool:
        self._names_asked += 1
        if self._names_asked == _NAMES_ASKED_SINGLY:
            self._all_names = lookups.defined_names(self._db, _MAX_LISTED_NAMES)
        return name in self._overlay_names or links.is_defined(self._db, name)

    @lazy
    def _overlay_names(self) -> set[str]:
        defined = (name for path in self._overlay for name in self._surface(path).definitions)
        return {name.rpartition(".")[2] for name in defined}

    def _load_named(self, name: str, kind: str | None) -> Sequence[Node]:
        rows = lookups.definitions_named(self._db, name, kind)
        found = {row for row in rows if row[0] not in self._overlay}
        for path in self._overlay:
            found.update(
                (path, each)
                for each, own in self._surface(path).definitions.items()
                if each.rpartition(".")[2] == name
                and own not in FIELD_KINDS
                and kind in (None, own)
            )
        return sorted(found)

    def _load_by_owner(self, name: str) -> dict[str, list[Node]]:
        found: dict[str, list[Node]] = {}
        for each in self._named(name, None):
            found.setdefault(each[1].rpartition(".")[0].rpartition(".")[2], []).append(each)
        return found

    def _load_surface(self, path: str) -> SurfaceTables:
        if path in self._overlay:
            return links.surface_tables(self._overlay[path].module.surface)
        row = self._row(path)
        return links.load_surface(self._db, row[0]) if row else NO_SURFACE

    def _load_shapes(self, path: str) -> ShapeTables:
        if path in self._overlay:
            body = self._overlay[path].body
            return ShapeTables(body.values, body.bases)
        row = self._row(path)
        return links.load_shapes(self._db, row[0]) if row else NO_SHAPES
