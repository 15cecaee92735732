"""The features without which Cargo leaves a file's tests out, and passes."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import Any, NamedTuple

from cardinal.linking.paths import join
from cardinal.runners.conditions import choices, holds, host
from cardinal.runners.manifests import Manifests

Conditions = tuple[str, ...]
Options = tuple[str, ...]

# Comments and literals are matched only to pass over them.
_TOKEN = re.compile(
    r"""//.*|/\*(?s:.*?)(?:\*/|\Z)|\br(?P<hashes>\#{0,9})"(?s:.*?)(?:"(?P=hashes)|\Z)
    |"(?:[^"\\]|\\(?s:.))*+"?|'\\?.'
    |\#(?P<inner>!?)\[cfg\((?P<condition>[^\[\]]{0,1000})\)\]
    |\#\[(?:\w{1,40}::){0,4}(?P<test>\w{0,20}test(?:_case)?)\b
    |\bmod\s+(?P<module>\w+)
    |(?P<end>[{};])""",
    re.X,
)
_FEATURE = re.compile(r'feature="(\w[\w+./-]*)"')
_MAX_NESTING = 64


class _Gates(NamedTuple):
    """The `cfg` conditions in a file: on all of it, on its tests and on its `mod name;` lines."""

    file: Conditions
    tests: list[Conditions]
    modules: dict[str, Conditions]


def feature_options(manifests: Manifests, package: str, test: str) -> list[Options]:
    """The options of each run that the file's tests need. Empty if none is built on this machine.

    Features may exclude each other, so they are not all turned on at once.
    """
    manifest = manifests.toml(join(package, "Cargo.toml"))
    root, inherited = _inherited(manifests, package, test)
    required = _required(manifest, root.removeprefix(f"{package}/"))
    gates = _gates(manifests.read(test))
    found = (
        _options(manifest, required, (*inherited, *gates.file, *own))
        for own in dict.fromkeys(gates.tests or [()])
    )
    return list(dict.fromkeys(each for each in found if each is not None))


@lru_cache(32)
def _gates(text: str) -> _Gates:
    # The conditions of each open block, and of the item that is being read.
    blocks: list[list[str]] = [[]]
    item: list[str] = []
    is_test, module = False, ""
    tests: list[Conditions] = []
    test_modules: list[Conditions] = []
    modules: dict[str, Conditions] = {}
    for token in _TOKEN.finditer(text if "cfg(" in text else ""):
        if token["condition"] is not None:
            (blocks[-1] if token["inner"] else item).append("".join(token["condition"].split()))
        is_test, module = is_test or bool(token["test"]), token["module"] or module
        if not token["end"]:
            continue
        if is_test or module:
            conditions = (*(each for block in blocks[1:_MAX_NESTING] for each in block), *item)
            if is_test:
                tests.append(conditions)
            elif token["end"] == ";":
                modules.setdefault(module, conditions)
            elif "test" in module:
                test_modules.append(conditions)
        if token["end"] == "{":
            blocks.append(item)
        elif token["end"] == "}" and len(blocks) > 1:
            blocks.pop()
        item, is_test, module = [], False, ""
    # Where macros write the tests, only their module shows.
    return _Gates(tuple(blocks[0]), tests or test_modules, modules)


def _inherited(manifests: Manifests, package: str, path: str) -> tuple[str, Conditions]:
    """The root of a file's crate, and the conditions on the modules that lead from there to it."""
    folder, _, name = path.removesuffix(".rs").removesuffix("/mod").rpartition("/")
    if folder == package or name in ("lib", "main"):
        return path, ()
    declaration = re.compile(rf"\bmod\s+{re.escape(name)}\s*;")
    for parent in (*(join(folder, f"{n}.rs") for n in ("mod", "lib", "main")), f"{folder}.rs"):
        if parent != path and declaration.search(manifests.text(parent)):
            gates = _gates(manifests.text(parent))
            root, above = _inherited(manifests, package, parent)
            return root, (*above, *gates.file, *gates.modules.get(name, ()))
    return path, ()


def _required(manifest: dict[str, Any], root: str) -> list[str]:
    """The `required-features` of the target that has this root."""
    for kind, folder in (("test", "tests"), ("bin", "src/bin")):
        targets = manifest.get(kind)
        for target in map(_table, targets if isinstance(targets, list) else ()):
            name = target.get("name")
            paths = [f"{folder}/{name}.rs", f"{folder}/{name}/main.rs"]
            if kind == "bin" and name == _table(manifest.get("package")).get("name"):
                paths.append("src/main.rs")
            if root in ([join("", str(target["path"]))] if "path" in target else paths):
                return _strings(target.get("required-features"))
    return []


def _options(manifest: dict[str, Any], required: list[str], needs: Conditions) -> Options | None:
    """The fewest options under which all the conditions hold."""
    features = _table(manifest.get("features"))
    names = dict.fromkeys(_FEATURE.findall(",".join(needs)))
    for defaults in (["default"], []):
        given = _enabled(features, defaults)
        for chosen in choices([name for name in names if name not in given]):
            added = sorted({*required, *chosen} - given)
            enabled = (f'feature="{name}"' for name in _enabled(features, [*defaults, *added]))
            true = {*_host_settings(), *enabled}
            if all(holds(each, true) for each in needs):
                options = () if defaults else ("--no-default-features",)
                return (*options, f"--features={','.join(added)}") if added else options
    return None


def _enabled(features: dict[str, Any], names: Iterable[str]) -> set[str]:
    """These features, and those that they turn on."""
    found: set[str] = set()
    pending = list(names)
    while pending:
        if (name := pending.pop()) not in found:
            found.add(name)
            pending += _strings(features.get(name))
    return found


def _host_settings() -> list[str]:
    system, processor = host()
    family = "windows" if system == "windows" else "unix"
    values = {
        "target_os": "macos" if system == "darwin" else system,
        "target_family": family,
        "target_arch": processor,
        "target_pointer_width": "64",
        "target_endian": "little",
        "panic": "unwind",
    }
    return ["test", "debug_assertions", family, *(f'{k}="{v}"' for k, v in values.items())]


def _table(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def _strings(value: object) -> list[str]:
    return [each for each in value if isinstance(each, str)] if isinstance(value, list) else []
