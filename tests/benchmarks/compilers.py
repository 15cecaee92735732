"""Score imports and certain dependents against compilers and type checkers.

Usage: python -m tests.benchmarks.compilers [--verbose] [TRUTH.json ...]

Each truth in `graphs/` says which tool made it, and how. Only pairs of files in its scope are
judged, and its optional pairs are neither right nor wrong. `trails` scores the affected tests.
"""

import argparse
import json
from collections import Counter, defaultdict
from pathlib import Path

from cardinal import open_workspace
from cardinal.engine import Cursor
from tests.benchmarks.corpus import fresh_text_index, materialize

TRUTHS = Path(__file__).with_name("graphs")


def judge(engine, truth):
    """Yield a measure and a subject, with the files found, the true ones and the optional ones."""
    imports = {file.path: file.imports for file in engine.file_graph().files}
    for path in truth["scope"]:
        true, optional = (
            truth.get(key, {}).get(path, ()) for key in ("imports", "optional_imports")
        )
        yield f"imports of {truth['name']}", path, imports.get(path, ()), true, optional
    for case in truth.get("references", ()):
        impact = engine.impact(Cursor(case["path"], case["line"], case["column"]))
        found = [each.path for each in impact.dependents if each.certain]
        measure = "users of methods" if case["kind"] == "method" else "users of definitions"
        yield measure, case["path"], found, case["files"], case.get("optional", ())


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("truths", nargs="*", type=Path, metavar="TRUTH.json")
    parser.add_argument("--verbose", action="store_true", help="list wrong and missed pairs")
    args = parser.parse_args()
    truths = (json.loads(path.read_bytes()) for path in args.truths or sorted(TRUTHS.iterdir()))
    tallies = defaultdict(Counter)
    with fresh_text_index():
        for truth in (each for each in truths if "imports" in each):
            scope = set(truth["scope"])
            with open_workspace(materialize(truth)) as engine:
                for measure, path, *lists in judge(engine, truth):
                    found, true, optional = (scope.intersection(each) - {path} for each in lists)
                    wrong, missed = found - true - optional, true - found
                    tallies[measure].update(
                        right=len(found & true), wrong=len(wrong), missed=len(missed)
                    )
                    if args.verbose and (wrong or missed):
                        print(
                            f"  {measure}, {path}: wrong {sorted(wrong)}, missed {sorted(missed)}"
                        )
    for measure, tally in sorted(tallies.items()):
        right = tally["right"]
        precision, recall = (right / max(1, right + tally[each]) for each in ("wrong", "missed"))
        print(f"{measure:30}{right:6} right  precision {precision:.3f}  recall {recall:.3f}")


if __name__ == "__main__":
    main()
