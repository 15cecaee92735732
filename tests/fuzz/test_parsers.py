import subprocess
import sys

import pytest

NAMES = [
    "ignore_rules",
    "card_globs",
    "queries",
    "cards",
    "diffs",
    "routes",
    "credentials",
    "settings",
]


@pytest.mark.skipif(sys.platform == "win32", reason="the caps are POSIX's")
@pytest.mark.parametrize("name", NAMES)
def test_no_text_breaks_a_parser_or_passes_the_caps(name, request):
    rounds = str(request.config.getoption("--rounds") or 10)
    command = [sys.executable, "-m", "tests.fuzz.parsers", name, rounds]
    done = subprocess.run(command, cwd=request.config.rootpath, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr[-3000:]
