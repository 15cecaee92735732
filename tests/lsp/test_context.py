"""`cardinal/context`"""

import pytest
from pygls.exceptions import JsonRpcException

from cardinal.context.tokens import count_tokens
from tests.lsp.editor import editor_on
from tests.support import write_files


async def test_context_shares_its_budget_between_folders_and_sees_unsaved_text(tmp_path):
    port = write_files(tmp_path / "port", {"fees.py": "def mooring_fee(days):\n    return days\n"})
    yard = write_files(tmp_path / "yard", {"dock.py": "def dock_fee(ship):\n    return 9\n"})
    async with editor_on(port, yard) as editor:
        await editor.until_ready()
        editor.open("fees.py")
        editor.change("fees.py", "def mooring_fee(days):\n    return 7 * days\n")
        reply = await editor.request("cardinal/context", task="mooring fee", budget=2_000)
        text = reply["markdown"]
        assert text.startswith("# `port`\n\n## `fees.py:1-2 mooring_fee`")
        assert "return 7 * days" in text
        assert "\n# `yard`\n" in text and "def dock_fee" in text
        assert reply["tokens"] == count_tokens(text) <= 2_000

        small = await editor.request("cardinal/context", task="mooring fee", budget=200)
        assert "mooring_fee" in small["markdown"] and "yard" not in small["markdown"]
        for params in ({"task": " "}, {"task": "fee", "budget": 0}, {}):
            with pytest.raises(JsonRpcException) as refusal:
                await editor.request("cardinal/context", **params)
            assert refusal.value.code == -32602
