import os
import shutil
import subprocess

import pytest

from cardinal.cli.catalog import COMMANDS
from cardinal.cli.main import main

COMPLETE = """
source "$1"; shift
COMP_WORDS=(cardinal "$@") COMP_CWORD=$#
[[ $(complete -p cardinal) =~ -F\\ ([^ ]+) ]] && "${BASH_REMATCH[1]}"
printf '%s\\n' "${COMPREPLY[@]}"
"""


@pytest.mark.skipif(os.name == "nt" or not shutil.which("bash"), reason="needs bash")
def test_bash_completes_commands_flags_choices_and_paths(sample, tmp_path, capsys):
    assert main(["completion", "bash"]) == 0
    script = tmp_path / "completion.bash"
    script.write_text(capsys.readouterr().out)

    def offers(*words):
        command = ["bash", "--norc", "-c", COMPLETE, "bash", script, *words]
        done = subprocess.run(command, cwd=sample, capture_output=True, text=True, check=True)
        assert not done.stderr
        return sorted(done.stdout.split())

    assert offers("") == sorted(COMMANDS)
    assert offers("ctx", "--b") == ["--budget"]
    assert offers("ctx", "--format", "") == ["json", "markdown", "text"]
    assert offers("search", "--root", "") == [".llmnav", "docs", "shop", "tests", "web"]
    assert offers("impact", "shop/mo") == offers("similar", "shop/mo") == ["shop/money.py"]
    assert offers("check", "README.md", "shop/ta") == ["shop/tax.py"]


@pytest.mark.parametrize("shell", ["zsh", "fish", "powershell"])
def test_the_other_shells_scripts_name_every_command(shell, capsys):
    assert main(["completion", shell]) == 0
    script = capsys.readouterr().out
    assert all(name in script for name in [*COMMANDS, "budget"])
