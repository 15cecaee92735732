import ast
import subprocess
import sys
from pathlib import Path

import pytest

import cardinal.engine
from cardinal.engine import cancellable
from cardinal.errors import Cancelled


def test_type_checkers_and_programs_see_the_same_exports():
    tree = ast.parse(Path(cardinal.engine.__file__).read_text("utf-8"))
    imports = [node for node in ast.walk(tree) if isinstance(node, ast.ImportFrom)]
    declared = {
        name.name: node.module.removeprefix("cardinal.")
        for node in imports
        if node.module.startswith("cardinal.")
        for name in node.names
    }
    assert declared == cardinal.engine._HOMES
    for name in declared:
        getattr(cardinal.engine, name)


@pytest.mark.parametrize(
    ("command", "unwanted"),
    [
        ("--help", "dataclasses"),
        ("check", "sqlite3"),
        ("search tax", "cardinal.linking.edges"),
        ("sym sales_tax", "numpy"),
        ("refs sales_tax", "numpy"),
    ],
)
def test_a_command_loads_only_what_it_needs(sample, command, unwanted):
    line = [sys.executable, "-I", "-X", "importtime", "-m", "cardinal", *command.split()]
    done = subprocess.run(line, cwd=sample, capture_output=True, text=True)
    loaded = {each.rpartition("|")[2].strip() for each in done.stderr.splitlines()}
    assert done.stdout and "cardinal.cli.main" in loaded
    assert loaded.isdisjoint({unwanted, "pydantic"})


def test_a_query_stops_midway_when_it_is_cancelled(open_engine):
    files = {f"m{n}.py": "from tax import rate\n" + "rate()\n" * 3 for n in range(300)}
    engine = open_engine({**files, "tax.py": "def rate(): ...\n"})
    looks = []

    def is_unwanted():
        looks.append(True)
        return len(looks) > 1

    reached_the_end = False
    with cancellable(is_unwanted), pytest.raises(Cancelled), engine.snapshot() as snapshot:  # noqa: PT012
        snapshot.graph.uses(snapshot.graph.target("tax.py", "rate"))
        snapshot.graph.imports()
        reached_the_end = True
    assert not reached_the_end
    assert len(engine.impact("rate").dependents) == 300


def test_ctrl_c_inside_a_query_is_not_taken_for_damage(open_engine):
    engine, is_reading = open_engine({"tax.py": "def rate(): ..."}), []

    def check():
        if is_reading and is_reading.pop():
            raise KeyboardInterrupt

    endless = "WITH RECURSIVE n AS (SELECT 1 UNION ALL SELECT 1 FROM n) SELECT count(*) FROM n"
    with cancellable(check), pytest.raises(KeyboardInterrupt), engine.snapshot() as snapshot:  # noqa: PT012
        is_reading.append(True)
        snapshot.db.execute(endless)
