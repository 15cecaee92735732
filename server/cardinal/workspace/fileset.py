"""Which files belong to a workspace. One policy serves the walk, the watcher and listings."""

from __future__ import annotations

import os
import stat
from dataclasses import dataclass, field, replace
from pathlib import Path

from cardinal.workspace.checkout import Checkout, read_rules
from cardinal.workspace.git import work_tree
from cardinal.workspace.ignore import Rule, Rules
from cardinal.workspace.paths import SETTINGS_FILE, is_utf8, printable
from cardinal.workspace.screening import reason_from_name
from cardinal.workspace.settings import Settings
from cardinal.workspace.walk import is_junction, walk

_HISTORY_FOLDERS = frozenset({".git", ".hg", ".svn", ".jj"})
_CATALOGS = ("/.cardinal", "/.llmnav/cache", "/.llmnav/state")
# Tools fill these, and a folder that is not a repository often has no rule for them.
_TOOL_FOLDERS = frozenset({"node_modules", "__pycache__"})
_TOOL_MARKERS = ("pyvenv.cfg", "CACHEDIR.TAG", "conda-meta")


@dataclass(frozen=True, slots=True)
class Exclusion:
    reason: str
    # Ignored paths are left out at the user's own wish, so listings do not mention them.
    ignored: bool = False


@dataclass(slots=True)
class Listing:
    files: dict[str, os.stat_result] = field(default_factory=dict)
    skipped: dict[str, str] = field(default_factory=dict)
    folders: list[str] = field(default_factory=list)


@dataclass(frozen=True, slots=True)
class _Scope:
    """The rules in force inside one folder."""

    checkout: Checkout | None
    # The folder's path from the top of its checkout, or from the root; empty or ending in `/`.
    prefix: str = ""
    # Each file of rules, weakest first, with the length of its own folder's prefix.
    rules: tuple[tuple[int, Rules], ...] = ()
    # Set inside an ignored folder that was entered for the sake of its tracked files.
    ignored_by: Rule | None = None
    included: bool = False

    def rule_for(self, name: str, is_folder: bool) -> Rule | None:
        if self.ignored_by:
            return self.ignored_by
        path = self.prefix + name
        for start, rules in reversed(self.rules):
            if rule := rules.match(path[start:], is_folder):
                return None if rule.negated else rule
        return None

    def tracks(self, name: str) -> bool:
        return self.checkout is not None and self.checkout.tracks(self.prefix + name)


class FileSet:
    """The policy as it stood when each folder was first seen. Make a new one when rules change."""

    def __init__(self, root: Path, settings: Settings, home: Path | None = None) -> None:
        self.root = root
        self.settings = settings
        self._home = str(home.resolve()) if home else None
        self._exclude = Rules(settings.exclude, f"{SETTINGS_FILE} files.exclude")
        self._include = Rules(settings.include, f"{SETTINGS_FILE} files.include")
        # The files for which folders were left out.
        self._markers: set[str] = set()
        self._scopes: dict[str, _Scope | Exclusion] = {"": self._root_scope()}

    def walk(self) -> Listing:
        listing = Listing()

        def enters(folder: str) -> bool:
            scope = self._scope(folder)
            if isinstance(scope, Exclusion) and not scope.ignored:
                listing.skipped[printable(folder) + "/"] = scope.reason
            return isinstance(scope, _Scope)

        for folder, entries, error in walk(self.root, "", enters):
            scope = self._scope(folder)
            assert isinstance(scope, _Scope)
            if error:
                listing.skipped[f"{folder or '.'}/"] = f"unreadable: {error.strerror}"
                continue
            listing.folders.append(folder)
            for path, entry in entries.items():
                try:
                    status = entry.stat(follow_symlinks=False)
                except OSError:
                    continue  # Deleted since the folder was read.
                if not (exclusion := self._judge_file(scope, path, status)):
                    listing.files[path] = status
                elif not exclusion.ignored:
                    listing.skipped[printable(path)] = exclusion.reason
        return listing

    def exclusion(self, path: str, status: os.stat_result | None) -> Exclusion | None:
        """Why `path` is left out, without reading it. `status` is its `lstat`, if it exists."""
        scope = self._scope(path if status and _is_real_folder(status) else _parent(path))
        if isinstance(scope, Exclusion):
            return scope
        if status and _is_real_folder(status):
            return None
        return self._judge_file(scope, path, status)

    def has_entered(self, folder: str) -> bool:
        return isinstance(self._scopes.get(folder), _Scope)

    def rule_folders(self) -> list[Path]:
        """Folders outside the walk whose files change the policy."""
        folders = set()
        for checkout in self._checkouts():
            folders |= {checkout.git_folder, checkout.common_folder / "info"}
            folders |= {p for p in self.root.parents if p.is_relative_to(checkout.top)}
        return sorted(folder for folder in folders if folder.is_dir())

    def markers(self) -> set[str]:
        """Single files that change the policy, in folders that are not worth watching whole."""
        return self._markers | {str(each.personal_rule_file) for each in self._checkouts()}

    def _checkouts(self) -> set[Checkout]:
        return {s.checkout for s in self._scopes.values() if isinstance(s, _Scope) and s.checkout}

    def _judge_file(
        self, scope: _Scope, path: str, status: os.stat_result | None
    ) -> Exclusion | None:
        if exclusion := self._judge_name(scope, path, is_folder=False):
            return exclusion
        if status is not None:
            if stat.S_ISLNK(status.st_mode) or stat.S_ISDIR(status.st_mode):
                return Exclusion("link: a file is indexed at its real path, if that is in the root")
            if not stat.S_ISREG(status.st_mode):
                return Exclusion("not a regular file")
        reason = reason_from_name(path, status.st_size if status else 0, self.settings.max_bytes)
        return Exclusion(reason) if reason else None

    def _judge_name(self, scope: _Scope, path: str, is_folder: bool) -> Exclusion | None:
        name = path.rpartition("/")[2]
        if name in _HISTORY_FOLDERS:
            return Exclusion("version control's own data", ignored=True)
        if f"/{path}".endswith(_CATALOGS):
            return Exclusion("card catalogs, which repeat the cards", ignored=True)
        rule = self._exclude.match(path, is_folder)
        if not rule or rule.negated:
            rule = scope.rule_for(name, is_folder)
            if rule and (scope.tracks(name) or self._is_included(scope, path, is_folder)):
                rule = None
        if rule:
            return Exclusion(f"ignored by `{rule.text}` ({rule.source})", ignored=True)
        if not is_utf8(path):
            return Exclusion("the name is not valid UTF-8")
        return None

    def _is_included(self, scope: _Scope, path: str, is_folder: bool) -> bool:
        rule = self._include.match(path, is_folder)
        return not rule.negated if rule else scope.included

    def _scope(self, folder: str) -> _Scope | Exclusion:
        unknown = []
        while folder not in self._scopes:
            unknown.append(folder)
            folder = _parent(folder)
        scope = self._scopes[folder]
        for folder in reversed(unknown):
            if isinstance(scope, _Scope):
                scope = self._enter(scope, folder)
            self._scopes[folder] = scope
        return scope

    def _enter(self, parent: _Scope, folder: str) -> _Scope | Exclusion:
        if exclusion := self._judge_name(parent, folder, is_folder=True):
            return exclusion
        name, full = folder.rpartition("/")[2], f"{self.root}/{folder}"
        included = self._is_included(parent, folder, is_folder=True)
        if os.path.islink(full):
            return Exclusion("inside a linked folder")
        if self._home and os.path.normpath(full) == self._home:
            return Exclusion("Cardinal's own indexes")
        markers = [file for each in _TOOL_MARKERS if os.path.lexists(file := f"{full}/{each}")]
        if (markers or name in _TOOL_FOLDERS) and not included and not parent.tracks(name):
            self._markers.update(markers)
            return Exclusion("installed packages or a cache", ignored=name == "__pycache__")
        if os.path.lexists(f"{full}/.git") and (nested := Checkout(Path(full))).exists():
            if not included and self._is_foreign(nested, parent, name):
                self._markers.add(f"{full}/.git")
                return Exclusion("another git checkout; open it as a workspace of its own")
            return _with_rules(_top_scope(nested), full, folder)
        ignored_by = None if included else parent.rule_for(name, is_folder=True)
        scope = _Scope(
            parent.checkout, f"{parent.prefix}{name}/", parent.rules, ignored_by, included
        )
        return _with_rules(scope, full, folder)

    def _is_foreign(self, nested: Checkout, parent: _Scope, name: str) -> bool:
        if parent.checkout:
            return not parent.checkout.has_submodule(parent.prefix + name)
        # A plain folder of repositories is one workspace, but a second work tree would repeat one.
        linked = nested.common_folder != nested.git_folder
        main = nested.common_folder
        return linked and main.name == ".git" and main.is_relative_to(self.root)

    def _root_scope(self) -> _Scope:
        top = work_tree(self.root)
        if top is None:
            return _with_rules(_Scope(None), str(self.root), "")
        scope, folder = _top_scope(Checkout(top)), top
        for name in self.root.relative_to(top).parts:
            scope = _with_rules(scope, str(folder), os.path.relpath(folder, self.root))
            if scope.rule_for(name, is_folder=True):
                # The user chose this root, so the rules that would hide all of it do not count.
                return _with_rules(_Scope(None), str(self.root), "")
            scope, folder = replace(scope, prefix=f"{scope.prefix}{name}/"), folder / name
        return _with_rules(scope, str(self.root), "")


def _top_scope(checkout: Checkout) -> _Scope:
    return _Scope(checkout, rules=tuple((0, rules) for rules in checkout.outer_rules()))


def _with_rules(scope: _Scope, full: str, shown: str) -> _Scope:
    file = f"{full}/.gitignore"
    if not os.path.isfile(file) or os.path.islink(file):
        return scope
    ignore_case = scope.checkout is not None and scope.checkout.ignore_case
    rules = read_rules(Path(file), f"{shown}/.gitignore".lstrip("/"), ignore_case)
    return replace(scope, rules=(*scope.rules, (len(scope.prefix), rules))) if rules else scope


def _is_real_folder(status: os.stat_result) -> bool:
    return stat.S_ISDIR(status.st_mode) and not is_junction(status)


def _parent(path: str) -> str:
    return path.rpartition("/")[0]
