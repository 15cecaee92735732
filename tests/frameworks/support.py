"""What a tiny application's frameworks provide, and what its strings reach."""

from cardinal.syntax.links.keys import ROUTE
from tests.graph.support import Index


class App:
    def __init__(self, root, files):
        self.index = Index(root, files)
        self.graph = self.index.graph()

    def keys(self, namespace):
        """Each key as "TEXT -> HOLDER", with any names of a route in brackets."""
        return sorted(
            f"{each.key.name} -> {_label(each.holder)}" + "".join(f" [{n}]" for n in each.names)
            for each in self.graph.keys(namespace)
        )

    @property
    def routes(self):
        return self.keys(ROUTE)

    def users(self, path, name="", within=""):
        """The lines in files that start with `within` that use a definition. "?" marks a doubt."""
        return self._lines(self.graph.target(path, name), within)

    def readers(self, namespace, text):
        found = [each for each in self.graph.keys_named(text) if each.kind == namespace]
        return self._lines(found[0], "") if found else []

    def _lines(self, target, within):
        uses = (use for use in self.graph.uses(target) if use.kind not in ("import", "mention"))
        # Any `client.get` may be a call of a view's `get`, for all that its name tells.
        uses = (use for use in uses if use.certain or target.short_name not in ("get", "post"))
        found = {(u.path, u.line, "?" * (not u.certain)) for u in uses if u.path.startswith(within)}
        return [f"{path}:{line}{doubt}" for path, line, doubt in sorted(found)]


def lines(text):
    return sorted(line.strip() for line in text.strip().splitlines())


def _label(holder):
    return "none" if holder is None else holder.name or holder.path
