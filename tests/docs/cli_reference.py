"""Write the reference in docs/cli.md from the parser: python -m tests.docs.cli_reference"""

import argparse

from cardinal.cli.catalog import COMMANDS
from cardinal.cli.main import build_parser
from tests.docs.pages import ROOT, page

HEADING = "## Commands\n"
SHARED = ("help", "root", "json")


def command_parsers():
    (action,) = (a for a in build_parser()._actions if isinstance(a, argparse._SubParsersAction))
    return {name: action.choices[name] for name in COMMANDS}


def updated_page():
    parsers = command_parsers()
    lines = ["", "| Command | Job |", "|---|---|"]
    lines += [f"| [`{name}`](#{name}) | {parser.description} |" for name, parser in parsers.items()]
    for name, parser in parsers.items():
        lines += [
            "",
            f"### {name}",
            "",
            " ".join(filter(None, [parser.description, parser.epilog])),
        ]
        if own := [action for action in parser._actions if action.dest not in SHARED]:
            lines += ["", "| Argument | Meaning |", "|---|---|"]
            lines += [_row(f"`{_spelling(action)}`", action.help or "") for action in own]
    reference = "\n".join(lines).replace("*", r"\*").replace("<", r"\<")
    return f"{page('cli.md').partition(HEADING)[0]}{HEADING}{reference}\n"


def _spelling(action):
    value = action.metavar or "|".join(action.choices or [action.dest.upper()])
    shapes = {0: "", "?": f"[{value}]", "*": f"[{value} ...]", "+": f"{value} ..."}
    return f"{', '.join(action.option_strings)} {shapes.get(action.nargs, value)}".strip()


def _row(*cells):
    return "| " + " | ".join(cell.replace("|", r"\|") for cell in cells) + " |"


if __name__ == "__main__":
    (ROOT / "docs/cli.md").write_text(updated_page(), "utf-8")
