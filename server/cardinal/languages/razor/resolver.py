"""Find a Razor file's code-behind, its imports files, and what its tags name."""

from __future__ import annotations

from cardinal.languages.razor.names import COMPONENT_ENDING, class_name
from cardinal.languages.razor.surroundings import folder_namespace, implied_usings, imports_files
from cardinal.linking import values as v
from cardinal.linking.paths import folder_of, join, nearest, upward
from cardinal.linking.scoped import ScopedResolver
from cardinal.linking.values import EXTERNAL, Values
from cardinal.syntax.links import expressions as x
from cardinal.syntax.links.expressions import Expression


class RazorResolver(ScopedResolver):
    def special_surroundings(self, path: str) -> Values:
        """The classes whose members the file sees as its own."""
        files = [path + ".cs", *imports_files(self.project, path)]
        classes = [(files[0], class_name(path)), *((each, class_name(each)) for each in files[1:])]
        return tuple(v.definition(*each) for each in classes if self.project.kind(*each))

    def special_inherited(self, path: str, member: Expression) -> Values:
        """The code-behind stands as a base class, but it is the same class."""
        found = self.evaluator.evaluate(path, member)
        return tuple(each for each in found if each.path not in (path, path + ".cs"))

    def special_preamble(self, path: str) -> Values:
        """The files that apply to this one without its naming them."""
        starts = (join(folder, "_ViewStart.cshtml") for folder in upward(folder_of(path)))
        is_page = path.endswith(".cshtml") and not class_name(path).startswith("_")
        found = [each for each in starts if is_page and self.project.exists(each)]
        found += imports_files(self.project, path)
        behind = self.special_surroundings(path)[:1]
        return (*map(v.module, found), *(each for each in behind if each.path == path + ".cs"))

    def special_markup(self, path: str) -> Values:
        """The file whose code-behind this is."""
        markup = path.removesuffix(".cs")
        return (v.module(markup),) if self.project.exists(markup) else ()

    def special_component(self, path: str, name: str) -> Values:
        """A component is a file of its name, a class in C#, or both."""
        files = self.project.files_named(name + COMPONENT_ENDING)
        if len(files) > 1:
            listed = (*self.project.trait(path, "usings", ()), *implied_usings(self.project, path))
            usings = {each.partition("|")[2] for each in listed}
            seen = [each for each in files if folder_namespace(self.project, each) in usings]
            files = nearest(path, seen or files)
        if not files:
            return self.evaluator.evaluate(path, x.special("global", "", name))
        found = [(each, name) for each in (*files, *(file + ".cs" for file in files))]
        form = v.DEFINITION if len(files) == 1 else v.CANDIDATE
        return tuple(v.Value(form, *each) for each in found if self.project.kind(*each))

    def special_parameter(self, path: str, owner: Expression, name: str) -> Values:
        return self.evaluator.evaluate(path, x.label(owner, name)) or EXTERNAL

    def special_class(self, path: str, names: tuple[str, ...]) -> Values:
        """The class that a convention names, in whichever namespace."""
        for name in names:
            files = [file for file, found in self.project.definitions_named(name) if found == name]
            if files := nearest(path, [each for each in files if each.endswith(".cs")]):
                form = v.DEFINITION if len(files) == 1 else v.CANDIDATE
                return tuple(v.Value(form, each, name) for each in files)
        return ()


RESOLVER = RazorResolver
