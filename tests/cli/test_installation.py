"""The check that the extension's installer runs in each new environment."""

import os
import re
import subprocess
import sys

import pytest


@pytest.mark.parametrize(
    ("package", "fault", "status", "printed"),
    [
        ("unused", "", 0, ""),
        ("numpy", "raise ImportError('wrong architecture')", 1, "error: numpy does not load.*"),
        ("onnxruntime", "import os; os._exit(132)", 0, "warning: onnxruntime does not load.*"),
        ("onnxruntime", "raise ImportError('DLL load failed')", 0, r"note: .*Visual C\+\+.*"),
    ],
)
def test_the_verdict_follows_what_is_lost(tmp_path, request, package, fault, status, printed):
    caller = request.config.rootpath / "extension/src/install/environments.ts"
    code = re.search(r'VERIFY = "(.+)"', caller.read_text("utf-8"))[1]
    (tmp_path / f"{package}.py").write_text(fault)
    search_path = os.pathsep.join(filter(None, [str(tmp_path), os.environ.get("PYTHONPATH")]))
    env = {**os.environ, "PYTHONPATH": search_path}
    done = subprocess.run([sys.executable, "-c", code], env=env, capture_output=True, text=True)
    assert done.returncode == status
    assert re.fullmatch(printed, (done.stderr if status else done.stdout).strip())
