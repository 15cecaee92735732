import hashlib
import json
import re

from tests.cards.support import card
from tests.support import copy_sample, run, write_files

BASE = ["package:tool-definitions", "package:agent-protocol", "repository:core"]


def ids(root, *flags):
    return [part["id"] for part in run(root, "bundle", "--json", *flags).json["partitions"]]


def test_parts_come_in_a_stable_order_with_their_hashes(sample):
    assert ids(sample) == BASE
    chosen = [*BASE, "module:shop.money", "module:web.api"]
    assert ids(sample, "--module", "web.api", "--module", "shop.money") == chosen
    bundle = run(sample, "bundle", "--all", "--json").json
    assert ids(sample, "--all") == BASE + [f"module:{m}" for m in bundle["availableModules"]]

    parts = bundle["partitions"]
    for part in parts:
        assert part["contentHash"] == hashlib.sha256(part["content"].encode()).hexdigest()
    served = run(sample, "tools").json["tools"]
    assert [tool["inputSchema"] for tool in json.loads(parts[0]["content"])] == [
        tool["inputSchema"] for tool in served
    ]
    assert run(sample, "bundle", "--all").out == "".join(
        f"--- {part['id']} sha256={part['contentHash']}\n{part['content']}\n" for part in parts
    )


def test_the_prefix_survives_a_move_an_edit_and_another_modules_card(sample, tmp_path):
    before = run(sample, "bundle", "--module", "shop.money").out
    moved = copy_sample(tmp_path / "elsewhere")
    (moved / "shop/money.py").rename(moved / "shop/cash.py")
    write_files(
        moved, {"shop/cash.py": (moved / "shop/cash.py").read_text("utf-8") + "PENNY = 1\n"}
    )
    write_files(moved, {"web/src/z.ts": card("web.zoom", stability="contract")})
    assert run(moved, "bundle", "--module", "shop.money").out == before
    assert "@web.zoom" in run(moved, "bundle", "--all").out


def test_an_unknown_module_is_wrong_usage(sample):
    done = run(sample, "bundle", "--module", "shop.mony")
    assert (done.status, done.out) == (2, "")
    assert re.search("no module shop.mony. Choose from .*shop.money", done.err)
