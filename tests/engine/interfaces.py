"""Ask one question through every interface, and bring the answers into one form."""

import asyncio
import contextlib
from typing import NamedTuple

from cardinal import Engine
from tests.lsp.editor import editor_on
from tests.mcp.agent import agent_on
from tests.support import run

_GRADES = ("certain", "possible", "mention")


class Reach(NamedTuple):
    # Each other file's grade.
    dependents: dict[str, str]
    tests: list[str]
    # Each gap's kind and message.
    gaps: list[tuple[str, str]]


class Found(NamedTuple):
    places: list[tuple[str, int]]
    gaps: list[tuple[str, str]]


def _gaps(reply):
    return [(gap["kind"], gap["message"]) for gap in reply.get("gaps", ())]


def _graded(rows, path_key):
    grades = {}
    for row in rows:
        grade = 0 if row.get("certain", True) else 2 if row.get("kind") == "mention" else 1
        grades[row[path_key]] = min(grade, grades.get(row[path_key], grade))
    return {path: _GRADES[grade] for path, grade in grades.items()}


def _agreed(answers):
    assert answers == dict.fromkeys(answers, answers["python"])
    return answers["python"]


class Interfaces:
    """Each method returns the answer on which all four interfaces agree."""

    def __init__(self, engine, editor, agent):
        self.engine = engine
        self.editor = editor
        self.agent = agent

    async def settle(self):
        """Wait until the editor has heard what the indexer has to say now."""
        status = self.engine.running_status()
        await self.editor.until_status(
            lambda heard: (
                (heard["revision"], heard["state"], heard["paused"])
                == (status.revision, status.state, status.paused)
            )
        )

    async def impact(self, path, line=None):
        """Of the file, or of the definition on `line`."""
        target = f"{path}:{line}" if line else path
        place = {"textDocument": {"uri": self.editor.uri(path)}, "enclosing": True}
        place["position"] = line and {"line": line - 1, "character": 0}
        in_editor = await self.editor.request("cardinal/impact", **place)
        in_editor["dependents"] = [use for use in in_editor["dependents"] if use["path"] != path]
        by_agent = await self.agent.ask("impact", target=target, limit=200)
        return await self._reach(self.engine.impact(target), [target], in_editor, by_agent)

    async def diff(self):
        in_editor = await self.editor.request("cardinal/diffImpact")
        by_agent = await self.agent.ask("impact", limit=200)
        return await self._reach(self.engine.diff_impact(), ["--diff"], in_editor, by_agent)

    async def search(self, query):
        answer = self.engine.search(query)
        in_editor = await self.editor.search(query, limit=10)
        replies = {
            "cli": await self._printed(answer, "search", query),
            "mcp": await self.agent.ask("search", query=query),
        }
        starts = [
            (h["path"], h["location"]["range"]["start"]["line"]) for h in in_editor["results"]
        ]
        hits = [(hit.path, hit.start_line) for hit in answer.hits]
        return _agreed(
            {
                "python": Found(hits, [(gap.kind, gap.message) for gap in answer.gaps]),
                "lsp": Found([(path, line + 1) for path, line in starts], _gaps(in_editor)),
            }
            | {
                name: Found(
                    [(h["file_path"], h["line_start"]) for h in each["results"]], _gaps(each)
                )
                for name, each in replies.items()
            }
        )

    async def context(self, task):
        """The Markdown, and the kinds of its gaps."""
        packed = self.engine.context(task)
        printed = await self._run("ctx", task, "--format", "markdown")
        assert printed.out == packed.text
        replies = {
            "python": {"markdown": packed.text, "gaps": packed.gaps_json()},
            "lsp": await self.editor.request("cardinal/context", task=task),
            "mcp": await self.agent.ask("context", task=task),
        }
        return _agreed({name: (each["markdown"], _gaps(each)) for name, each in replies.items()})

    async def _reach(self, found, arguments, in_editor, by_agent):
        printed = await self._printed(found, "impact", *arguments)
        assert printed["known"] == in_editor["known"] == (not found.gaps)
        assert by_agent.get("notes", []) == found.notes
        assert in_editor["reason"] == found.reason
        answers = {
            name: Reach(
                _graded(each["dependents"], key), [test[key] for test in each["tests"]], _gaps(each)
            )
            for name, each, key in [
                ("cli", printed, "file_path"),
                ("lsp", in_editor, "path"),
                ("mcp", by_agent, "file_path"),
            ]
        }
        answers["python"] = Reach(
            {each.path: each.grade for each in found.dependents},
            [test.path for test in found.tests],
            [(gap.kind, gap.message) for gap in found.gaps],
        )
        return _agreed(answers)

    async def _printed(self, result, *arguments):
        """The command's JSON. Its text must state the same gaps as `result`."""
        text = await self._run(*arguments)
        assert all(note in text.err for note in result.notes)
        return (await self._run(*arguments, "--json")).json

    async def _run(self, *arguments):
        return await asyncio.to_thread(run, self.engine.root, *arguments)


@contextlib.asynccontextmanager
async def every_interface(root):
    with Engine(root) as engine:
        engine.catch_up("vectors")
        async with editor_on(root) as editor, agent_on(root) as agent:
            interfaces = Interfaces(engine, editor, agent)
            await interfaces.settle()
            yield interfaces
