"""Find the views of a controller that no method of it is named for."""

from __future__ import annotations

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


RESOLVER = ViewResolver
