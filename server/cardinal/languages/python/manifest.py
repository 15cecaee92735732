"""The folders that a Python project's settings put on the import path."""

from __future__ import annotations

import configparser
import posixpath
import tomllib
from collections.abc import Iterator
from typing import Any

from cardinal.syntax.links.facts import Surface

# Below `tool`. Tables of values, such as `package-dir`, count by their values.
_FOLDER_SETTINGS = (
    "setuptools.package-dir",
    "setuptools.packages.find.where",
    "poetry.packages.from",
    "pdm.build.package-dir",
    "maturin.python-source",
    "uv.build-backend.module-root",
    "pytest.pythonpath",
    "pytest.ini_options.pythonpath",
    "pyright.extraPaths",
    "mypy.mypy_path",
)
_PACKAGE_SETTINGS = ("hatch.build.targets.wheel.packages", "hatch.build.packages")
_CFG_SETTINGS = (
    ("options", "package_dir"),
    ("options.packages.find", "where"),
    ("tool:pytest", "pythonpath"),
)


def read_manifest(path: str, text: str) -> Surface | None:
    try:
        folders = _from_toml(text) if path.endswith(".toml") else _from_cfg(text)
    except (tomllib.TOMLDecodeError, configparser.Error, RecursionError):
        return None
    return Surface(traits={"roots": tuple(dict.fromkeys(folders))}) if folders else None


def _from_toml(text: str) -> list[str]:
    tool = tomllib.loads(text).get("tool")
    folders = [each for name in _FOLDER_SETTINGS for each in _strings(tool, name.split("."))]
    packages = [each for name in _PACKAGE_SETTINGS for each in _strings(tool, name.split("."))]
    return folders + [posixpath.dirname(package) for package in packages]


def _from_cfg(text: str) -> list[str]:
    settings = configparser.RawConfigParser(strict=False)
    settings.read_string(text)
    listed = " ".join(settings.get(*setting, fallback="") for setting in _CFG_SETTINGS)
    return listed.replace("=", " ").split()


def _strings(value: Any, keys: list[str]) -> Iterator[str]:
    if isinstance(value, list):
        for each in value:
            yield from _strings(each, keys)
    elif isinstance(value, dict):
        yield from _strings(value.get(keys[0] if keys else ""), keys[1:])
    elif isinstance(value, str) and not keys:
        yield value
