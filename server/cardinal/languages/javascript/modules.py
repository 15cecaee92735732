"""Find the file that a specifier means, as TypeScript and bundlers do, with nothing installed."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence

from cardinal.languages.javascript.keys import ALIASES, variant_key
from cardinal.linking import values as v
from cardinal.linking.globs import files_matching, matches
from cardinal.linking.memo import remembered
from cardinal.linking.paths import folder_of, is_within, join, shared_depth, upward
from cardinal.linking.resolver import Resolver
from cardinal.linking.values import EXTERNAL, Values
from cardinal.workspace.roles import role_of

_EXTENSIONS = (
    *(".ts", ".tsx", ".js", ".jsx", ".d.ts", ".mjs", ".cjs", ".mts", ".cts"),
    *(".vue", ".svelte", ".json"),
)
# An import names the compiled file, and means its source.
_SOURCES = {
    "js": (".ts", ".tsx", ".js", ".jsx", ".d.ts"),
    "jsx": (".tsx", ".ts", ".jsx", ".d.ts"),
    "mjs": (".mts", ".mjs", ".d.mts"),
    "cjs": (".cts", ".cjs", ".d.cts"),
}
_CONFIGS = ("tsconfig.json", "jsconfig.json")
# Aliases that frameworks define in code, or in a generated config that is not checked in.
_USUAL_ALIASES = {
    "@/*": ("src/*", "app/*", "*"),
    "~/*": ("src/*", "app/*", "*"),
    "~~/*": ("*",),
    "/*": ("*",),
    "$lib": ("src/lib",),
    "$lib/*": ("src/lib/*",),
}
# Where a package keeps the configs that are not in its root.
_CONFIG_FOLDER = re.compile(r"(^|/)\.?(configs?|build|webpack|scripts|tools|storybook|tests?)/")
_PACKAGE = re.compile(r"((?:@[^/]+/)?[^/]+)(.*)", re.S)
_BUILD_FOLDERS = re.compile(r"(?:(?:dist|build|lib|out|es|esm|cjs|umd|types|src)/)+")
_COMPILED = re.compile(r"(?:\.(?:d|esm|cjs|umd|min))?\.[cm]?[jt]sx?$")
_NOT_CODE = re.compile(
    r"\.(s?css|sass|less|svg|png|jpe?g|gif|webp|avif|ico|woff2?|ttf|mp[34]|wav|wasm|node|pdf|json)$"
    r"|(^|/)(node_modules/|\$types$)"
)


class ModuleFinder(Resolver):
    @remembered
    def find(self, folder: str, specifier: str) -> Values:
        # Without webpack's loaders before it, or a query after it.
        specifier = specifier.rpartition("!")[2].partition("?")[0]
        if specifier in (".", "..") or specifier.startswith(("./", "../")):
            target = join(folder, specifier)
            if target.startswith(".."):
                return EXTERNAL
            is_folder = specifier.rpartition("/")[2] in ("", ".", "..")
            found = self._folder(target) if is_folder else self._file_or_folder(target)
        elif ":" in specifier or not specifier:
            return EXTERNAL
        else:
            found = self._named(self._project_folder(folder), self._bundlers(folder), specifier)
        return found or (EXTERNAL if _NOT_CODE.search(specifier) else ())

    def glob(self, folder: str, patterns: Sequence[str]) -> list[str]:
        """The files that match any of the patterns, but none of those that start with `!`."""
        wanted = (each for each in patterns if not each.startswith("!"))
        rooted = (each for pattern in wanted for each in self._rooted(folder, pattern))
        found = {path for each in rooted for path in files_matching(self.project, each)}
        for unwanted in (each[1:] for each in patterns if each.startswith("!")):
            excluded = [unwanted] if unwanted.startswith("**") else self._rooted(folder, unwanted)
            found = {path for path in found if not any(matches(path, e) for e in excluded)}
        return sorted(found)

    def _rooted(self, folder: str, pattern: str) -> list[str]:
        """What a pattern that is relative, or that starts with an alias, is from the root."""
        if pattern.startswith("."):
            return [join(folder, pattern)]
        options = [
            *(self._mapped(config, pattern)[1] for config in self._configs(folder)),
            *(self._aliased(config, pattern) for config in self._bundlers(folder)),
            [join(self.package_folder(folder), e) for e in _match(_USUAL_ALIASES, pattern)[1]],
        ]
        targets = (target for each in options for target in each)
        return [each for each in targets if files_matching(self.project, each)][:1]

    @remembered
    def package_folder(self, folder: str) -> str:
        manifests = (join(above, "package.json") for above in upward(folder))
        return folder_of(self.project.first_existing(manifests) or "")

    @remembered
    def _bundlers(self, folder: str) -> tuple[str, ...]:
        """The configs whose aliases may apply: those above first, then those set aside."""
        configs = self.project.providers(ALIASES)
        above = [each for each in configs if is_within(folder, folder_of(each))]
        aside = [
            each
            for each in configs
            if each not in above
            and _CONFIG_FOLDER.search(each)
            and is_within(folder, self.package_folder(folder_of(each)))
        ]
        return (*sorted(above, key=lambda each: -each.count("/")), *aside)

    def _aliased(self, config: str, specifier: str) -> list[str]:
        _, targets = _match(self.project.trait(config, "aliases"), specifier)
        folder = folder_of(config)
        bases = [join(folder, each) for each in self.project.trait(config, "bases", ())]
        bases += [folder, self.package_folder(folder)] if targets else []
        return [join(base, target) for target in targets for base in dict.fromkeys(bases)]

    def _mapped(self, config: str, specifier: str) -> tuple[bool, list[str]]:
        """Whether a tsconfig's `paths` claim a specifier for the project, and where they lead."""
        for owner in self._owner(config, "paths"):
            base_url = self._folder_option(config, "baseUrl")
            base = folder_of(owner) if base_url is None else base_url
            pattern, targets = _match(self.project.trait(owner, "paths"), specifier)
            is_local = pattern not in ("", "*") and "node_modules" not in "".join(targets)
            return is_local, [_expand(config, base, each) for each in targets]
        return False, []

    @remembered
    def _project_folder(self, folder: str) -> str:
        """The nearest folder with a manifest. All below it resolve bare specifiers alike."""
        if not folder or self._existing(folder, ("package.json", *_CONFIGS)):
            return folder
        return self._project_folder(folder_of(folder))

    @remembered
    def _named(self, folder: str, bundlers: tuple[str, ...], specifier: str) -> Values:
        is_local = False
        for config in self._configs(folder):
            is_claimed, targets = self._mapped(config, specifier)
            is_local |= is_claimed
            if found := self._first(targets):
                return found
            base_url = self._folder_option(config, "baseUrl")
            if base_url is not None and (found := self._file_or_folder(join(base_url, specifier))):
                return found
        for config in bundlers:
            if found := self._first(self._aliased(config, specifier)):
                return found
        manifest = join(self.package_folder(folder), "package.json")
        if specifier.startswith("#"):
            return self._subpath(manifest, "imports", specifier)
        pattern, targets = _match(_USUAL_ALIASES, specifier)
        if pattern:
            return self._first(join(folder_of(manifest), target) for target in targets)
        found = self._workspace(folder, specifier)
        return () if is_local and found == EXTERNAL else found

    def _workspace(self, folder: str, specifier: str) -> Values:
        """A package of this repository, by its name."""
        manifest, subpath = self._package(folder, specifier)
        if manifest is None:
            return EXTERNAL
        if found := self._subpath(manifest, "exports", "." + subpath):
            return found
        if subpath:
            return self._built(manifest, subpath[1:])
        return self._folder(folder_of(manifest)) or self._built(manifest, "index")

    def _package(self, folder: str, specifier: str) -> tuple[str | None, str]:
        match = _PACKAGE.fullmatch(specifier)
        if match is None:
            return None, ""
        manifests = [
            manifest
            for manifest in self.project.providers(f"npm:{match[1]}")
            # A fixture or an example may borrow a real package's name.
            if role_of(manifest.removesuffix("package.json") + "index.js")
            in ("source", "generated")
            or shared_depth(manifest, folder) >= manifest.count("/") - 1 > 0
        ]
        return max(manifests, key=lambda each: shared_depth(each, folder), default=None), match[2]

    def _subpath(self, manifest: str, table: str, subpath: str) -> Values:
        _, targets = _match(self.project.trait(manifest, table, {}), subpath)
        if targets and not any(target.startswith(".") for target in targets):
            return self._workspace(folder_of(manifest), targets[0]) if table == "imports" else ()
        return self._entry(manifest, targets)

    def _entry(self, manifest: str, targets: Iterable[str]) -> Values:
        """The first of a package's entry points that exists, or else the source of one."""
        folder = folder_of(manifest)
        found = (
            self._file(path) or self._index(path) for path in (join(folder, t) for t in targets)
        )
        sources = (self._built(manifest, target) for target in targets)
        return next(filter(None, found), ()) or next(filter(None, sources), ())

    def _built(self, manifest: str, target: str) -> Values:
        """The file at `target` in a package or, if that is build output, what it is built from."""
        folder = folder_of(manifest)
        stem = _COMPILED.sub("", join("", target))
        candidates = [join(folder, target)]
        for config in self._existing(folder, _CONFIGS):
            output = self._folder_option(config, "outDir")
            if output and join(folder, stem).startswith(output + "/"):
                source = self._folder_option(config, "rootDir")
                inside = join(folder, stem).removeprefix(output + "/")
                candidates.append(join(join(folder, "src") if source is None else source, inside))
        built = _BUILD_FOLDERS.match(stem)
        inside = stem[built.end() :] if built else stem
        candidates += [join(folder, prefix + inside) for prefix in ("src/", "lib/", "src/lib/", "")]
        return next(
            filter(None, (self._file(each) or self._index(each) for each in candidates)), ()
        )

    @remembered
    def _configs(self, folder: str) -> tuple[str, ...]:
        """The configs that may govern `folder`, nearest first, with siblings that they refer to."""
        found = self._existing(folder, _CONFIGS)
        for config in found[:]:
            listed = self.project.trait(config, "references", ())
            siblings = [each for each in listed if folder_of(join(folder, each)) == folder]
            found += self._existing(folder, siblings)
        return (*found, *(self._configs(folder_of(folder)) if folder else ()))

    @remembered
    def _owner(self, config: str, option: str) -> tuple[str, ...]:
        """The file that gives a config an option: itself, or one that it extends."""
        if self.project.trait(config, option) is not None:
            return (config,)
        for extended in reversed(self.project.trait(config, "extends", ())):
            if extended.startswith("."):
                target = join(folder_of(config), extended)
            else:
                manifest, subpath = self._package(folder_of(config), extended)
                if manifest is None:
                    continue
                target = join(folder_of(manifest), "." + subpath)
            candidates = (target, target + ".json", join(target, "tsconfig.json"))
            base = self.project.first_existing(candidates)
            if base and (owner := self._owner(base, option)):
                return owner
        return ()

    def _folder_option(self, config: str, option: str) -> str | None:
        for owner in self._owner(config, option):
            return _expand(config, folder_of(owner), self.project.trait(owner, option))
        return None

    def _existing(self, folder: str, names: Iterable[str]) -> list[str]:
        return [path for name in names if self.project.exists(path := join(folder, name))]

    def _first(self, targets: Iterable[str]) -> Values:
        return next(filter(None, map(self._file_or_folder, targets)), ())

    @remembered
    def _file_or_folder(self, target: str) -> Values:
        return self._file(target) or self._folder(target)

    def _file(self, target: str) -> Values:
        path = self.project.first_existing(_candidates(target)) if target else None
        # Each platform's bundle has its own, as in React Native.
        variants = tuple(map(v.module, self.project.providers(variant_key(target))))
        if path is None:
            return variants
        # Types and code may lie side by side, and the importer relies on both.
        stem, _, extension = path.rpartition(".")
        declarations = stem + _SOURCES[extension][-1] if extension in _SOURCES else None
        if declarations and self.project.exists(declarations):
            return (v.module(path), v.module(declarations), *variants)
        return (v.module(path), *variants)

    def _folder(self, folder: str) -> Values:
        manifest = join(folder, "package.json")
        entries = self.project.trait(manifest, "entries", ())
        return self._entry(manifest, entries) or self._index(folder)

    def _index(self, folder: str) -> Values:
        return self._file(join(folder, "index")) if self.project.has_folder(folder) else ()


def _candidates(target: str) -> Iterator[str]:
    stem, dot, extension = target.rpartition(".")
    if dot and extension in _SOURCES:
        yield from (stem + each for each in _SOURCES[extension])
    elif dot and "/" not in extension:
        yield target
    yield from (target + each for each in _EXTENSIONS)


def _expand(config: str, folder: str, written: str) -> str:
    if written.startswith("${configDir}"):
        return join(folder_of(config), "." + written.removeprefix("${configDir}"))
    return join(folder, written)


def _match(table: Mapping[str, tuple[str, ...]], specifier: str) -> tuple[str, list[str]]:
    """The pattern that fits best, and its targets with the wildcard filled in."""
    if specifier in table:
        return specifier, list(table[specifier])
    for pattern in sorted(table, key=lambda each: (-each.find("*"), -len(each), each)):
        before, star, after = pattern.partition("*")
        if star and specifier.startswith(before) and specifier[len(before) :].endswith(after):
            middle = specifier[len(before) : len(specifier) - len(after)]
            return pattern, [target.replace("*", middle) for target in table[pattern]]
    return "", []
