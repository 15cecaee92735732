"""What the configs of bundlers and test runners say about imports, as traits of their files.

    aliases      patterns with their targets, as in a tsconfig's `paths`
    runner       "jest", "vitest", "mocha" or "playwright", with `setup`, `roots` and `tests`
    auto         patterns of the files whose exports need no import
    components   pairs of a folder of components, and whether subfolders are part of their names

Paths are relative to the config's folder, or else to that of its package.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from typing import Any

from cardinal.languages.javascript.config_values import ConfigReader, RegularExpression
from cardinal.languages.javascript.keys import ALIASES, AUTO_IMPORTS, RUNNERS
from cardinal.syntax.links import expressions as x
from cardinal.syntax.links.facts import Surface
from cardinal.syntax.tree import Parsed

Settings = dict[str, list[Any]]

_TOOL = re.compile(
    r"vitest|vite|jest|mocha|playwright|webpack|rspack|rsbuild|rollup|babel|svelte|nuxt|astro|next"
    r"|craco|quasar|vue|karma|esbuild|gatsby|config-overrides"
)
_CONFIG = re.compile(
    r"^(webpack|rspack|\.\w+rc|jest.*json$|config-overrides)|\.(conf|workspace|preset)"
)
_RUNNERS = {"vite": "vitest", **{name: name for name in ("vitest", "jest", "mocha", "playwright")}}
_SETUP = (
    *("setupFiles", "setupFilesAfterEnv", "globalSetup", "globalTeardown", "require", "file"),
    *("testEnvironment", "environment", "snapshotSerializers", "testRunner", "resolver"),
)
_SEARCHED = ("modules", "modulePaths", "moduleDirectories")
_NAMES = frozenset(
    {*_SETUP, *_SEARCHED, "alias", "_moduleAliases", "moduleNameMapper", "root", "rootDir"}
    | {"roots", "test", "testDir", "dependencies", "preset", "files", "srcDir", "serverDir"}
    | {"imports", "components", "extends"}
)
# Literal text, perhaps with one choice in it, and perhaps with the rest of the name after it.
_LITERAL = r"((?:[^\\.^$*+?()\[\]{}|]|\\\W)*+)"
_SIMPLE_EXPRESSION = re.compile(
    rf"\^?{_LITERAL}(?:\(([\w@~/|-]++)\){_LITERAL})?(?:\((\\?/)?\.[*+]\))?(\$?)"
)
_MOCK = re.compile(r"mock|stub|fake|\btests?\b", re.I)
_MOCHA_OPTION = re.compile(r"(?:--require|--file|--import|-r)[ =]['\"]?([^\s'\"]+)")
_MAX_NESTING = 8


def tool_of(path: str) -> str | None:
    """The tool whose config a file is, by its name."""
    *folders, name = path.split("/")
    if folders[-1:] in (["webpack"], [".storybook"]):
        return "webpack"
    tool = _TOOL.search(name)
    return tool[0] if tool and _CONFIG.search(name) else None


def add_script_config(surface: Surface, tool: str, parsed: Parsed) -> None:
    reader, settings = ConfigReader(parsed), Settings()
    for name, value in reader.settings(_NAMES):
        settings.setdefault(name, []).append(value)
    add_config(surface, tool, settings)
    for name, bound in surface.bindings.items():
        specifier = bound[1][1] if bound[0] == x.MEMBER and bound[1][0] == x.MODULE else ""
        if specifier.startswith("unplugin-"):
            for call in reader.calls(name):
                _add_unplugin(surface, specifier, _table(next(iter(reader.arguments(call)), None)))
    if "runner" in surface.traits and any(each.specifier[0] == "." for each in surface.imports):
        surface.traits["inherits"] = True


def add_json_config(surface: Surface, tool: str, content: Any) -> None:
    settings = Settings()
    for name, value in _entries(content, _MAX_NESTING):
        settings.setdefault(name, []).append(value)
    add_config(surface, tool, settings)


def add_package_configs(surface: Surface, package: dict[str, Any]) -> None:
    own = {name: package.get(name) for name in ("alias", "_moduleAliases", "babel")}
    add_json_config(surface, "babel", own)
    scripts = _strings(list(_table(package.get("scripts")).values()))
    loaded = [path for each in scripts if "mocha" in each for path in _MOCHA_OPTION.findall(each)]
    if loaded or "mocha" in package:
        add_json_config(surface, "mocha", [{"require": loaded}, package.get("mocha")])
    if "jest" in package or "react-scripts" in _table(package.get("dependencies")):
        usual = {"setupFiles": "./src/setupTests"}
        add_json_config(surface, "jest", [usual, package.get("jest")])


def add_config(surface: Surface, tool: str, settings: Settings) -> None:
    traits, aliases = surface.traits, dict(_aliases(tool, settings))
    mapped = [each for targets in aliases.values() for each in targets]
    if tool in _RUNNERS:
        # What stands in for a module under test is not what the shipped code imports.
        mocks = [each for each in mapped if _MOCK.search(each) and "*" not in each]
        aliases = {name: held for name, held in aliases.items() if not set(held) & set(mocks)}
        named = (each for name in _SETUP for each in _strings(settings.get(name)))
        traits["setup"] = (*traits.get("setup", ()), *map(_unrooted, named), *mocks)
        traits["runner"] = _RUNNERS[tool]
        # Vitest reads Vite's config, but so do projects that test with something else.
        traits["is_for_all"] = tool != "vite" or any(map(_table, settings.get("test", ())))
        traits["inherits"] = "preset" in settings or "extends" in settings
        traits["bases"] = _strings(settings.get("rootDir" if tool == "jest" else "root"))
        traits["roots"] = tuple(map(_unrooted, _strings(settings.get("roots"))))
        traits["tests"] = _strings(settings.get("testDir"))
        traits["has_setup_project"] = "dependencies" in settings
        surface.provides.append(RUNNERS)
    if aliases:
        traits["aliases"] = traits.get("aliases", {}) | aliases
        surface.provides.append(ALIASES)
    if tool == "nuxt":
        _add_nuxt(surface, settings)


def _aliases(tool: str, settings: Settings) -> Iterator[tuple[str, tuple[str, ...]]]:
    searched = (*_SEARCHED, "root") if tool == "babel" else _SEARCHED * (tool != "nuxt")
    folders = [_unrooted(each) for name in searched for each in _strings(settings.get(name))]
    if folders := [each for each in folders if "node_modules" not in each]:
        yield "*", tuple(f"{each}/*" for each in folders)
    if tool == "nuxt":
        sources = _nuxt_sources(settings)
        for name, held in {"~": sources, "@": sources, "~~": ".", "@@": "."}.items():
            yield from _alias(name, _strings(held))
        yield from _alias("#shared", ("./shared",))
    for files in settings.get("files", ()) if tool == "svelte" else ():
        yield from _alias("$lib", _strings(_table(files).get("lib")))
    for table in settings.get("moduleNameMapper", ()):
        for source, held in _table(table).items():
            yield from _expression_alias(source, _strings(held), replaces_all=True)
    for table in (*settings.get("alias", ()), *settings.get("_moduleAliases", ())):
        yield from _table_aliases(table)


def _table_aliases(table: Any) -> Iterator[tuple[str, tuple[str, ...]]]:
    """`table` is an object, or a list of entries as Vite or webpack writes them."""
    pairs: list[tuple[Any, Any]] = list(_table(table).items())
    for entry in map(_table, table if isinstance(table, list) else ()):
        name = entry.get("find") or entry.get("name")
        pairs.append((name, entry.get("replacement") or entry.get("alias")))
    for name, held in pairs:
        if isinstance(name, RegularExpression):
            yield from _expression_alias(name.source, _strings(held), replaces_all=False)
        elif isinstance(name, str) and name.startswith("^"):
            yield from _expression_alias(name, _strings(held), replaces_all=True)
        elif isinstance(name, str):
            yield from _alias(name, _strings(held))


def _alias(name: str, targets: tuple[str, ...]) -> Iterator[tuple[str, tuple[str, ...]]]:
    if not name or not targets:
        return
    if "*" in name or name.endswith("$"):
        yield name.removesuffix("$"), targets
    else:
        yield name.removesuffix("/"), targets
        yield f"{name.removesuffix('/')}/*", tuple(f"{each}/*" for each in targets)


def _expression_alias(
    source: str, targets: tuple[str, ...], replaces_all: bool
) -> Iterator[tuple[str, tuple[str, ...]]]:
    """It is turned into patterns and never run, since it could take any time."""
    parts = _SIMPLE_EXPRESSION.fullmatch(source)
    if parts is None or not targets:
        # Such as `\.css$`. It gets a name that nothing imports, since its targets may be mocks.
        yield f"\0{source}", tuple(map(_unrooted, targets))
        return
    before, after, slash = ((parts[at] or "").replace("\\", "") for at in (1, 3, 4))
    has_rest = source.removesuffix("$").endswith(("*)", "+)"))
    is_open = not has_rest and not parts[5] and not replaces_all
    for choice in (parts[2] or "").split("|"):
        groups = [choice] * bool(parts[2]) + [f"{slash}*"] * has_rest
        filled = (_filled(_unrooted(each), groups) + "*" * is_open for each in targets)
        yield before + choice + after + slash + "*" * (has_rest or is_open), tuple(filled)


def _filled(target: str, groups: list[str]) -> str:
    for number, text in enumerate(groups, 1):
        target = target.replace(f"${number}", text).replace(f"\\{number}", text)
    return target


def _nuxt_sources(settings: Settings) -> list[str]:
    return [f"./{each}" for each in _strings(settings.get("srcDir"))] or ["./app", "."]


def _add_nuxt(surface: Surface, settings: Settings) -> None:
    sources = _nuxt_sources(settings)
    options = [_table(each) for each in settings.get("imports", ())]
    folders = ["composables", "utils", "stores", *_strings([e.get("dirs") for e in options])]
    auto = [each for source in sources for folder in folders for each in _scanned(source, folder)]
    surface.traits["auto"] = (*auto, "./shared/{utils,types}/*")
    servers = _strings(settings.get("serverDir")) or [f"{each}/server" for each in {".", *sources}]
    surface.traits["servers"] = tuple(sorted(servers))
    declared: list[tuple[str, bool]] = []
    for value in settings.get("components", ()):
        listed = _table(value).get("dirs", value)
        for each in listed if isinstance(listed, list) else ():
            paths = _strings(_table(each).get("path", each))
            declared += [(path, _table(each).get("pathPrefix") is not False) for path in paths]
    usual = [(f"components/{each}", True) for each in ("global", "islands", "")]
    usual.append(("components/content", False))
    surface.traits["components"] = tuple(
        (_in_sources(source, path), is_prefixed)
        for path, is_prefixed in (*declared, *usual)
        for source in sources
    )
    surface.traits["has_layers"] = True
    surface.provides.append(AUTO_IMPORTS)


def _add_unplugin(surface: Surface, specifier: str, options: dict[str, Any]) -> None:
    listed = options.get("dirs")
    globs = (
        [_table(each).get("glob", each) for each in listed] if isinstance(listed, list) else listed
    )
    if specifier.startswith("unplugin-auto-import"):
        surface.traits["auto"] = tuple(p for each in _strings(globs) for p in _scanned(".", each))
    elif specifier.startswith("unplugin-vue-components") and "resolvers" not in specifier:
        is_prefixed = options.get("directoryAsNamespace") is True
        folders = ("src/components",) if listed is None else _strings(globs)
        surface.traits["components"] = tuple((each, is_prefixed) for each in folders)
    surface.provides.append(AUTO_IMPORTS)


def _scanned(source: str, written: str) -> tuple[str, ...]:
    """Patterns for what a tool scans when it is given a folder, a file or a pattern."""
    path = _in_sources(source, written)
    return (path,) if "*" in path else (path, f"{path}/*")


def _in_sources(source: str, path: str) -> str:
    if path.startswith(("~~/", "@@/")):
        return "." + path[2:]
    return f"{source}/{path[2:] if path.startswith(('~/', '@/')) else path}"


def _unrooted(path: str) -> str:
    return path.replace("<rootDir>", ".")


def _entries(value: Any, depth: int) -> Iterator[tuple[str, Any]]:
    inner: Iterable[Any] = value if isinstance(value, list) else _table(value).values()
    yield from ((name, held) for name, held in _table(value).items() if name in _NAMES)
    for each in inner if depth else ():
        yield from _entries(each, depth - 1)


def _strings(value: Any, depth: int = _MAX_NESTING) -> tuple[str, ...]:
    if isinstance(value, list) and depth:
        return tuple(text for each in value for text in _strings(each, depth - 1))
    return (value,) if isinstance(value, str) and value else ()


def _table(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}
