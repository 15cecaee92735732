"""Ruby's load path and constants. Any file may reopen a class, so names span files."""

from __future__ import annotations

from inflection import underscore

from cardinal.languages.ruby import conventions, rails
from cardinal.linking import values as v
from cardinal.linking.globs import files_matching
from cardinal.linking.memo import remembered
from cardinal.linking.paths import folder_of, join, nearest, upward
from cardinal.linking.scoped import ScopedResolver
from cardinal.linking.values import EXTERNAL, Value, Values, merge
from cardinal.syntax.facts import FIELD_KINDS
from cardinal.syntax.links.expressions import Expression
from cardinal.syntax.links.packages import enclosing, full_name

# The folders that gems and test runners put on the load path.
_LOAD_FOLDERS = ("lib", "test", "spec")
_TEST_FOLDERS = ("test", "spec")
# A project that reopens one of these does not define it.
_CORE = frozenset(
    {"Array", "Class", "Comparable", "Date", "Enumerable", "Exception", "File", "Float", "Hash"}
    | {"IO", "Integer", "Kernel", "Module", "NilClass", "Numeric", "Object", "Proc", "Range"}
    | {"Regexp", "Set", "String", "Struct", "Symbol", "Thread", "Time"}
)


class RubyResolver(ScopedResolver):
    matches_free_names = True

    def resolve(self, path: str, specifier: str) -> Values:
        if specifier == conventions.SUPPORT_FILES:
            pattern = join(folder_of(path), specifier)
            return tuple(map(v.module, files_matching(self.project, pattern)))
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

    def setup_files(self, path: str) -> list[str]:
        options = self.project.first_existing(join(e, ".rspec") for e in upward(folder_of(path)))
        if options is None or not path.endswith("_spec.rb"):
            return []
        return [
            found
            for name in self.project.trait(options, "requires", ())
            for folder in ("", *_LOAD_FOLDERS)
            if self.project.exists(
                found := join(join(folder_of(options), folder), name.removesuffix(".rb") + ".rb")
            )
        ]

    def _is_loaded_as(self, path: str, file: str) -> bool:
        # The root may itself be a folder on the load path, or lie directly in one.
        above, is_found, _ = f"/{self.project.root_name}/{path}\n".rpartition(f"/{file}\n")
        return bool(is_found) and (not above or above.rpartition("/")[2] in _LOAD_FOLDERS)

    def special_constant(
        self, path: str, nesting: tuple[str, ...], dotted: str, inherits: bool = True
    ) -> Values:
        head, _, rest = dotted.partition(".")
        found = next(filter(None, (self._constant(path, f"{each}.{head}") for each in nesting)), ())
        is_nested = not found and nesting and any("." in each for each in self._named(head))
        if is_nested and inherits and self.project.bases(path, nesting[0]):
            inherited = self.evaluator.member((Value(v.INSTANCE, path, nesting[0], ()),), head)
            found = tuple(v.definition(e.path, e.name) for e in inherited if e.form == v.DEFINITION)
        if not found:
            # `class A::B` defines `A.B` even where no file of the project defines `A`.
            return (self._constant(path, dotted) if dotted not in _CORE else ()) or EXTERNAL
        return self._constant(path, f"{found[0].name}.{rest}") if rest else found

    def special_autoloaded(self, path: str, dotted: str) -> Values:
        return self._autoloaded(path, dotted) or EXTERNAL

    def special_class(self, path: str, constant: Expression) -> Values:
        found = self.evaluator.evaluate(path, constant)
        return tuple(each for each in found if self._kind(each) == "class")

    def special_model(self, path: str, nesting: tuple[str, ...], name: str) -> Values:
        # Rails also looks beside the class, as for `Order` from `Shop::Cart`.
        scopes = tuple(dict.fromkeys(each for around in nesting for each in enclosing(around)))
        found = (self._constant(path, full_name(scope, name)) for scope in (*scopes, ""))
        return next(filter(None, found), ())

    def special_attribute(self, path: str, owner: Expression, name: str) -> Values:
        """The `attr_reader` or its like that stands for an instance variable."""
        found = self.evaluator.member(self.evaluator.evaluate(path, owner), name)
        return tuple(each for each in found if self._kind(each) == "field")

    def special_patches(self, path: str, classes: tuple[str, ...]) -> Values:
        """The modules that other code mixes into these classes."""
        return merge(
            self._objects(file, module)
            for key in map(conventions.patch_key, classes)
            for file in self.project.providers(key)
            for module in self.project.trait(file, key)
        )

    def special_mixed_in_by(self, path: str, superclass: Expression, macro: str) -> Values:
        """The modules that a class method such as `acts_as_list` mixes into its caller."""
        evaluator = self.evaluator
        return merge(
            evaluator.evaluate(each.path, mixed)
            for each in evaluator.member(evaluator.evaluate(path, superclass), macro)
            if each.path
            and (mixed := self.project.value(each.path, each.name + conventions.MIXES_IN))
        )

    def special_in_tests(self, path: str, made: Expression, table: str) -> Values:
        """A model's object from a factory or, if the table has fixtures, from those."""
        folders = [each for each in upward(folder_of(path)) if each.endswith(_TEST_FOLDERS)]
        fixtures = (join(each, f"fixtures/{table}.yml") for each in folders)
        is_provided = self.project.first_existing(fixtures) if table else folders
        return self.evaluator.evaluate(path, made) if is_provided else ()

    def special_helper(self, path: str, own: Expression, name: str) -> Values:
        """A bare name in a helper, which runs as part of a view."""
        found = self.evaluator.evaluate(path, own) or self._view_method(path, name)
        return found or (v.definition("", name),)

    def special_assigned(self, path: str, variable: str) -> Values:
        """An instance variable in a view, which its controller has set."""
        return self.evaluator.contents(self.evaluator.member(self._controller(path), variable))

    def outside_member(self, receiver: Value, name: str) -> Values:
        """Unknown, and not external: any file may reopen a library's class."""
        return rails.model_member(receiver, name) if self._is_model(receiver) else ()

    def container_member(self, container: Value, name: str) -> Values:
        models = tuple(each for each in container.detail if self._is_model(each))
        # A relation passes on its model's scopes and class methods.
        if self.evaluator.member(models, name + conventions.ON_CLASS):
            return self.evaluator.member(models, name)
        return rails.list_member(container, name)

    def free_name(self, path: str, name: str) -> Values:
        """A top-level method of a file that this one requires or, in a view, a helper."""
        if conventions.served_by(path):
            return self._view_method(path, name)
        definers = self._definers(name)
        required = self.project.trait(path, "requires") if definers else ()
        paths = {
            each.path for specifier in required for each in self.evaluator.resolve(path, specifier)
        }
        return tuple(v.definition(each, name) for each in definers if each in paths)

    def own_member(self, path: str, type_name: str, name: str) -> Values:
        qualified = f"{type_name}.{name}"
        if name.endswith("=") and not self.project.kind(path, qualified):
            attribute = qualified.removesuffix("=")
            if self.project.kind(path, attribute) in FIELD_KINDS:
                return (v.definition(path, attribute),)
        own = super().own_member(path, type_name, name) or tuple(
            v.definition(each, qualified) for each in nearest(path, self._definers(qualified))
        )
        # A class that is reopened here has its supertypes where it is at home.
        if not own and (home := self._other_home(path, type_name)):
            return tuple(e for e in self.evaluator.member(home, name) if e.form == v.DEFINITION)
        return own

    @remembered
    def _other_home(self, path: str, type_name: str) -> Values:
        return tuple(each for each in self._constant(path, type_name) if each.path != path)

    def _kind(self, found: Value) -> str | None:
        return self.project.kind(found.path, found.name) if found.form == v.DEFINITION else None

    def _objects(self, path: str, constant: str) -> Values:
        found = self._autoloaded(path, constant)
        return tuple(Value(v.INSTANCE, each.path, each.name, ()) for each in found)

    def _autoloaded(self, path: str, dotted: str) -> Values:
        """A constant whose capitals depend on the project's acronyms. Its file's name does not."""
        if exact := self._constant(path, dotted):
            return exact
        files = self.project.files_named(underscore(dotted.rpartition(".")[2]) + ".rb")
        names = (name for file in files for name in sorted(self.project.names(file)))
        spelled = next((name for name in names if name.lower() == dotted.lower()), "")
        return self._constant(path, spelled) if spelled else ()

    def _is_model(self, found: Value) -> bool:
        return self.inherits_mark(found, conventions.IS_MODEL)

    def _controller(self, path: str) -> Values:
        found = (self._objects(path, name) for name in rails.controller_names(path))
        return next(filter(None, found), ())

    def _view_method(self, path: str, name: str) -> Values:
        """A helper, or a controller's `helper_method`. The view's own helper hides the others'."""
        evaluator, controller = self.evaluator, self._controller(path)
        if own := evaluator.member(
            self._objects(path, conventions.served_by(path) + "Helper"), name
        ):
            return own
        if evaluator.member(controller, name + conventions.FOR_VIEWS):
            return evaluator.member(controller, name)
        found = self._helpers_with(name)
        closest = nearest(path, [each.path for each in found])
        # Where two helpers have it, the order of loading decides.
        return tuple(each for each in found if each.path in closest) if len(closest) == 1 else ()

    @remembered
    def _helpers_with(self, name: str) -> Values:
        named = self.project.definitions_named(name)
        modules = {each.name for each in self._helper_modules()} if named else ()
        return tuple(v.definition(*each) for each in named if each[1].rpartition(".")[0] in modules)

    @remembered
    def _helper_modules(self) -> Values:
        """The modules whose methods a view can call, with those that they include."""
        return merge(
            self.evaluator.lineage(helper)
            for file in self.project.providers(conventions.HELPERS)
            for module in self.project.trait(file, conventions.HELPERS)
            for helper in self._objects(file, module)
        )

    def _constant(self, path: str, qualified_name: str) -> Values:
        """Where a constant is at home: in the file that is named after it, if any is."""
        definers = self._definers(qualified_name)
        if len(definers) < 2:
            return tuple(v.definition(each, qualified_name) for each in definers)
        file = qualified_name.rpartition(".")[2].lower().replace("_", "") + ".rb"
        homes = [each for each in definers if each.rpartition("/")[2].replace("_", "") == file]
        chosen = nearest(path, homes) or ([path] if path in definers else nearest(path, definers))
        return tuple(v.definition(each, qualified_name) for each in chosen[:1])

    def _definers(self, qualified_name: str) -> list[str]:
        return (self._named(qualified_name.rpartition(".")[2]) or {}).get(qualified_name, [])

    @remembered
    def _named(self, name: str) -> dict[str, list[str]]:
        """The files that define a name, by its qualified name."""
        found: dict[str, list[str]] = {}
        for path, qualified_name in self.project.definitions_named(name):
            if self.project.family(path) == "ruby":
                found.setdefault(qualified_name, []).append(path)
        return found


RESOLVER = RubyResolver
