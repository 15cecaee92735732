"""A workspace's own `cardinal.toml`. It chooses files and thresholds, never models or servers."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from typing import cast, get_args

from cardinal.workspace.paths import SETTINGS_FILE
from cardinal.workspace.roles import NO_CHOSEN_ROLES, ChosenRoles, Role
from cardinal.workspace.toml import FRACTION, TEXTS, SettingsError, read_settings, whole

SCHEMA = {
    "version": whole(1, 1),
    "files.exclude": TEXTS,
    "files.include": TEXTS,
    "files.max_bytes": whole(1_000, 16_000_000),
    "search.threshold": FRACTION,
    "graph.core_dependents": whole(1, 1_000_000),
    "diagnostics.disable": TEXTS,
    **{f"roles.{role}": TEXTS for role in get_args(Role)},
}


@dataclass(frozen=True, slots=True)
class Settings:
    exclude: tuple[str, ...] = ()
    include: tuple[str, ...] = ()
    max_bytes: int = 1_500_000
    threshold: float | None = None
    # How many dependents make a core module. None scales it with the size of the project.
    core_dependents: int | None = None
    disabled_codes: frozenset[str] = frozenset()
    roles: ChosenRoles = NO_CHOSEN_ROLES


def settings_file(root: Path) -> Path:
    return root / SETTINGS_FILE


def load_settings(root: Path) -> Settings:
    file = settings_file(root)
    if file.is_symlink() and not file.resolve().is_relative_to(root.resolve()):
        raise SettingsError(f"{file} links to a file outside the workspace. Replace it by a copy.")
    values = read_settings(file, SCHEMA)
    return Settings(
        exclude=tuple(values.get("files.exclude", ())),
        include=tuple(values.get("files.include", ())),
        max_bytes=values.get("files.max_bytes", Settings().max_bytes),
        threshold=values.get("search.threshold"),
        core_dependents=values.get("graph.core_dependents"),
        disabled_codes=frozenset(values.get("diagnostics.disable", ())),
        roles=ChosenRoles(
            tuple(
                (cast(Role, name.removeprefix("roles.")), tuple(patterns))
                for name, patterns in values.items()
                if name.startswith("roles.")
            )
        ),
    )
