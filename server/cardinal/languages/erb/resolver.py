"""Find the views and the classes that only the layout of the folders ties together."""

from __future__ import annotations

from inflection import camelize

from cardinal.languages import language_for
from cardinal.linking import values as v
from cardinal.linking.paths import folder_of, join, upward
from cardinal.linking.scoped import ScopedResolver
from cardinal.linking.values import Values


class ViewResolver(ScopedResolver):
    def special_views(self, path: str, folder: str, actions: tuple[str, ...]) -> Values:
        """Rails renders a view even where the action is inherited, or is not written at all."""
        folders = (join(above, f"views/{folder}") for above in upward(folder_of(path)))
        files = next(filter(None, map(self.project.files_in, folders)), [])
        stems = ((each, each.rpartition("/")[2].partition(".")[0]) for each in files)
        return tuple(
            v.Value(v.CANDIDATE, each)
            for each, stem in stems
            if stem[:1] != "_" and stem not in actions
        )

    def special_sidecars(self, path: str) -> Values:
        stem = path.removesuffix(".rb")
        files = (*self.project.files_in(folder_of(path)), *self.project.files_in(stem))
        own = (f"{stem}.", f"{stem}/{stem.rpartition('/')[2]}.")
        return tuple(
            v.module(e) for e in files if e.startswith(own) and language_for(e).is_template
        )

    def special_of_component(self, path: str, name: str) -> Values:
        """A method of the template's component, or else possibly any of that name."""
        stem = path.rpartition("/")[2].partition(".")[0]
        files = (join(folder_of(path), f"{stem}.rb"), f"{folder_of(path)}.rb")
        named = self.project.definitions_named(camelize(stem))
        owners = tuple(v.Value(v.INSTANCE, *each, ()) for each in named if each[0] in files)
        return self.evaluator.member(owners, name) or (v.definition("", name),)


RESOLVER = ViewResolver
