"""Ruby's load path and constants. Any file may reopen a class, so names span files."""

from __future__ import annotations

from cardinal.linking import values as v
from cardinal.linking.memo import remembered
from cardinal.linking.paths import folder_of, join, nearest
from cardinal.linking.scoped import ScopedResolver
from cardinal.linking.values import EXTERNAL, Value, Values

# The folders that gems and test runners put on the load path.
_LOAD_FOLDERS = ("lib", "test", "spec")
# A project that reopens one of these does not define it.
_CORE = frozenset(
    {"Array", "Class", "Comparable", "Date", "Enumerable", "Exception", "File", "Float", "Hash"}
    | {"IO", "Integer", "Kernel", "Module", "NilClass", "Numeric", "Object", "Proc", "Range"}
    | {"Regexp", "Set", "String", "Struct", "Symbol", "Thread", "Time"}
)


class RubyResolver(ScopedResolver):
    matches_free_names = True

    def resolve(self, path: str, specifier: str) -> Values:
        file = specifier.removesuffix(".rb") + ".rb"
        if file.startswith("."):
            found = self.project.first_existing((join(folder_of(path), file), join("", file)))
            return (v.module(found),) if found else ()
        loadable = [
            each
            for each in self.project.files_named(file.rpartition("/")[2])
            if self._is_loaded_as(each, file)
        ]
        return tuple(v.module(each) for each in nearest(path, loadable)[:1]) or EXTERNAL

    def _is_loaded_as(self, path: str, file: str) -> bool:
        # The root may itself be a folder on the load path, or lie directly in one.
        above, is_found, _ = f"/{self.project.root_name}/{path}\n".rpartition(f"/{file}\n")
        return bool(is_found) and (not above or above.rpartition("/")[2] in _LOAD_FOLDERS)

    def special_constant(self, path: str, nesting: tuple[str, ...], dotted: str) -> Values:
        head, _, rest = dotted.partition(".")
        found = next(filter(None, (self._constant(path, f"{each}.{head}") for each in nesting)), ())
        if not found and nesting and self.project.bases(path, nesting[0]):
            inherited = self.evaluator.member((Value(v.INSTANCE, path, nesting[0], ()),), head)
            found = tuple(v.definition(e.path, e.name) for e in inherited if e.form == v.DEFINITION)
        if not found:
            # `class A::B` defines `A.B` even where no file of the project defines `A`.
            return (self._constant(path, dotted) if dotted not in _CORE else ()) or EXTERNAL
        return self._constant(path, f"{found[0].name}.{rest}") if rest else found

    def free_name(self, path: str, name: str) -> Values:
        """A top-level method of a file that this one requires."""
        definers = self._definers(name)
        required = self.project.trait(path, "requires") if definers else ()
        paths = {
            each.path for specifier in required for each in self.evaluator.resolve(path, specifier)
        }
        return tuple(v.definition(each, name) for each in definers if each in paths)

    def own_member(self, path: str, type_name: str, name: str) -> Values:
        qualified = f"{type_name}.{name}"
        own = super().own_member(path, type_name, name) or tuple(
            v.definition(each, qualified) for each in nearest(path, self._definers(qualified))
        )
        # A class that is reopened here has its supertypes where it is at home.
        for home in () if own else self._constant(path, type_name):
            if home.path != path:
                found = self.evaluator.member((home,), name)
                return tuple(each for each in found if each.form == v.DEFINITION)
        return own

    def _constant(self, path: str, qualified_name: str) -> Values:
        """Where a constant is at home: in the file that is named after it, if any is."""
        definers = self._definers(qualified_name)
        file = qualified_name.rpartition(".")[2].lower().replace("_", "") + ".rb"
        homes = [each for each in definers if each.rpartition("/")[2].replace("_", "") == file]
        chosen = nearest(path, homes) or ([path] if path in definers else nearest(path, definers))
        return tuple(v.definition(each, qualified_name) for each in chosen[:1])

    @remembered
    def _definers(self, qualified_name: str) -> tuple[str, ...]:
        named = self.project.definitions_named(qualified_name.rpartition(".")[2])
        return tuple(
            path
            for path, found in named
            if found == qualified_name and self.project.family(path) == "ruby"
        )


RESOLVER = RubyResolver
