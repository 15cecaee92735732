"""Code that is odd only in its size links as small code does."""

import pytest

from cardinal.linking.evaluator import Evaluator
from tests.graph.support import Index


def users_of(graph, path, name):
    return sorted({use.path for use in graph.uses(graph.target(path, name)) if use.certain})


@pytest.mark.parametrize(("variables", "calls"), [(20, 12), (12, 25)])
def test_chains_of_calls_that_build_on_one_another(tmp_path, variables, calls):
    chains = "".join(f"q{n + 1} = q{n}{'.w()' * calls}\n" for n in range(variables))
    files = {
        "chain.py": f"class Q:\n    def w(self) -> 'Q':\n        return self\nq0 = Q()\n{chains}",
        "other.py": "def helper(): ...\n",
        "a.py": f"import chain, other\nchain.q{variables}.w()\nother.helper()\n",
    }
    graph = Index(tmp_path, files).graph()
    assert not graph.link_failures()
    assert users_of(graph, "other.py", "helper") == ["a.py"]
    assert users_of(graph, "chain.py", "Q.w") == ["a.py", "chain.py"]


FANS = {
    "py": ("from {} import *\n", "def {}(): ...\n", "from hub import *\n{0}()\n"),
    "ts": (
        "export * from './{}'\n",
        "export function {}() {{}}\n",
        "import {{{0}}} from './hub'\n{0}()\n",
    ),
}


@pytest.mark.parametrize("ending", FANS)
def test_a_fan_of_star_imports_asks_only_the_modules_that_have_the_name(
    tmp_path, monkeypatch, ending
):
    star, definition, use = FANS[ending]
    size, asked, member = 40, [], Evaluator.member
    monkeypatch.setattr(Evaluator, "member", lambda *given: asked.append(1) or member(*given))
    files = {f"m{n}.{ending}": definition.format(f"f{n}") for n in range(size)}
    files |= {f"u{n}.{ending}": use.format(f"f{n}") for n in range(size)}
    files[f"hub.{ending}"] = "".join(star.format(f"m{n}") for n in range(size))
    files[f"m5.{ending}"] += star.format("deep")
    files[f"deep.{ending}"] = definition.format("nested")
    files |= {f"{name}_user.{ending}": use.format(name) for name in ("nested", "later")}
    index = Index(tmp_path, files)
    assert len(asked) < 10 * size
    assert users_of(index.graph(), f"m7.{ending}", "f7") == [f"u7.{ending}"]
    assert users_of(index.graph(), f"deep.{ending}", "nested") == [f"nested_user.{ending}"]

    edit = {f"m9.{ending}": definition.format("f9") + definition.format("later")}
    assert users_of(index.graph(edit), f"m9.{ending}", "later") == [f"later_user.{ending}"]
    assert users_of(index.change(edit), f"m9.{ending}", "later") == [f"later_user.{ending}"]
