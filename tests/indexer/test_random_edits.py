"""Whatever happens to a watched folder, its index comes to equal a fresh build."""

import shutil
import tempfile
from pathlib import Path

from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, rule, run_state_machine_as_test

from cardinal.engine import Engine
from tests.indexer.support import assert_fresh, await_fresh
from tests.support import commit_all, git, when_free, write_files

TEXTS = {
    "py": [
        "def rate(): ...\nclass Cart:\n    def total(self): ...\n",
        "from a import rate\nfrom pkg import b\ndef pay():\n    return rate() + b.Cart().total()\n",
        "from .a import *\nfrom . import b\n",
        "import pkg.a\nfrom pkg import rate\nrate(pkg.a.Cart)\n",
        "# llmnav/1 module\n# id=shop.tax\n# role=Work out tax.\n# /llmnav\ndef broken(:\n",
        "\0binary",
    ],
    "ts": [
        "export function rate() {}\nexport default class Cart {}\n",
        "export * from './a'\nexport { default as Basket } from './pkg/b'\n",
        "import { rate, Basket } from '.'\nimport Cart from '@lib/a'\nrate(new Basket(), Cart)\n",
        "import { rate } from './pkg'\nimport '../b.js'\nexport const pay = () => rate()\n",
    ],
    "json": [f'{{"compilerOptions": {{"paths": {{"@lib/*": ["./{d}*"]}}}}}}' for d in ("", "pkg/")],
    "md": ["# Guide\n\nCall `rate()` in [a](a.py).\n", "# Empty\n"],
    "gitignore": ["", "b.*\n", "pkg/\n", "*.ts\n!index.ts\n"],
}
NAMES = ["a.py", "b.py", "__init__.py", "a.ts", "b.ts", "index.ts"]
folders = st.sampled_from(["", "pkg/", "pkg/pkg/", "lib/"])
paths = st.builds(
    str.__add__, folders, st.sampled_from([*NAMES, *NAMES, "tsconfig.json", "g.md", ".gitignore"])
)
choices = st.integers(0, 59)


class Workspace(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.root = Path(tempfile.mkdtemp()).resolve()
        for number, folder in enumerate(("", "pkg/")):
            for choice, name in enumerate(NAMES, number):
                self.edit(folder + name, choice)
        commit_all(self.root)
        self.engine = Engine(self.root)
        self.engine.catch_up()

    @rule(path=paths, choice=choices)
    def edit(self, path, choice):
        texts = TEXTS[path.rpartition(".")[2]]
        write_files(self.root, {path: texts[choice % len(texts)]})

    @rule(choice=choices)
    def delete(self, choice):
        for file in self._pick(choice):
            when_free(file.unlink)

    @rule(choice=choices, path=paths)
    def rename(self, choice, path):
        for file in self._pick(choice):
            (self.root / path).parent.mkdir(parents=True, exist_ok=True)
            when_free(file.replace, self.root / path)

    @rule(order=st.permutations(["pkg", "lib"]))
    def move_folder(self, order):
        source, target = (self.root / name for name in order)
        shutil.rmtree(target, ignore_errors=True)
        if source.exists():
            when_free(source.rename, target)

    @rule(choice=choices)
    def commit_and_check_out(self, choice):
        commit_all(self.root)
        git(self.root, "tag", f"t{len(git(self.root, 'tag').split())}")
        commits = git(self.root, "rev-list", "--all", "--topo-order").split()
        git(self.root, "checkout", "-q", "-f", commits[choice % len(commits)])

    @rule()
    def wait_for_the_watcher(self):
        await_fresh(self.engine)

    @rule()
    def ask(self):
        self.engine.catch_up("links")
        assert_fresh(self.engine)

    def teardown(self):
        try:
            await_fresh(self.engine)
        finally:
            self.engine.close()
            # Windows deletes no read-only file, as git's objects are.
            shutil.rmtree(self.root, ignore_errors=True)

    def _pick(self, choice):
        files = sorted(p for p in self.root.rglob("*.*") if p.is_file() and ".git" not in p.parts)
        return files and [files[choice % len(files)]]


def test_the_index_equals_a_fresh_build(request):
    options = settings(
        max_examples=request.config.getoption("--rounds") or 6,
        stateful_step_count=30,
        derandomize=True,
        deadline=None,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    run_state_machine_as_test(Workspace, settings=options)
