"""Checks on tiny projects with templates."""

from tests.graph.support import Index


def users(graph, path, name="", grade="certain"):
    """The places in other files that use a file or one of its definitions, as `path:line`."""
    target = graph.target(path, name)
    assert target is not None, f"no {name} in {path}"
    uses = (use for use in graph.uses(target) if use.grade == grade and use.path != path)
    return sorted({f"{use.path}:{use.line}" for use in uses})


def check_users(root, files, expected):
    """Each `path` or `path name` has exactly these certain users."""
    graph = Index(root, files).graph()
    found = {target: " ".join(users(graph, *target.split())) for target in expected}
    assert found == expected
