"""Commands that run tests, as data and as a line for a shell."""

from __future__ import annotations

import os
import posixpath
import shlex
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class RunnerCommand:
    runner: str
    # Where it runs, relative to the root, which is ".".
    folder: str
    # The program and its arguments. No shell is needed.
    arguments: tuple[str, ...]
    environment: tuple[tuple[str, str], ...] = ()

    @property
    def text(self) -> str:
        """A line to type in the root: for PowerShell on Windows, and elsewhere for `sh`."""
        return self.text_in(self.folder)

    def text_in(self, folder: str) -> str:
        return self.for_powershell(folder) if os.name == "nt" else self.for_sh(folder)

    def for_sh(self, folder: str) -> str:
        variables = [f"{name}={_sh_word(value)}" for name, value in self.environment]
        line = " ".join([*variables, *map(_sh_word, self.arguments)])
        # With `./`, cd takes it for no option and does not search CDPATH.
        place = _sh_word(posixpath.join(".", folder))
        return line if folder == "." else f"(cd {place} && {line})"

    def for_powershell(self, folder: str) -> str:
        steps = [f"$env:{name} = {_powershell_word(value)}" for name, value in self.environment]
        steps.append(" ".join(["&", *map(_powershell_word, self.arguments)]))
        if folder != ".":
            steps = [
                f"Push-Location -LiteralPath {_powershell_word(folder)}",
                *steps,
                "Pop-Location",
            ]
        return "; ".join(steps)


def _sh_word(text: str) -> str:
    if text.isprintable():
        return shlex.quote(text)
    # So that a command is one line, and a file's name cannot steer the terminal.
    return "$'" + "".join(f"\\{byte:03o}" for byte in os.fsencode(text)) + "'"


def _powershell_word(text: str) -> str:
    return "'" + "".join(each * 2 if each in "'‘’‚‛" else each for each in text) + "'"
