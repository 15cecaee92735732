"""Where nothing names some code, every kind of answer agrees on whether that means "none"."""

import pytest

from tests.support import commit_all

PLUGIN = "import lib\nclass Quay(lib.Plugin):\n    def launch(self):\n        return 1\n"


def test_a_hook_of_a_library_is_not_unused_in_any_answer(open_engine):
    engine = open_engine({"plugin.py": PLUGIN, "plain.py": "def launch_nothing(): ...\n"})
    commit_all(engine.root)
    (engine.root / "plugin.py").write_text(PLUGIN.replace("1", "2"))
    engine.catch_up("links")
    for answer in (engine.impact("Quay.launch"), engine.impact("plugin.py"), engine.diff_impact()):
        assert answer.dependents == () and "cannot tell what uses" in answer.reason
    assert engine.impact("plain.py").known and engine.impact("launch_nothing").known
    rows = {hit.path: hit.dependents for hit in engine.search("launch").hits}
    assert rows == {"plugin.py": None, "plain.py": 0}


def test_a_framework_may_read_a_setting(open_engine):
    settings = "INSTALLED_APPS = []\nSECRET_KEY = 'x'\nDATABASES = {}\n"
    engine = open_engine({"shop/settings.py": settings, "shop/limits.py": "MOST_ROWS = 1\n"})
    assert not engine.references("shop/settings.py:3").known
    assert engine.references("MOST_ROWS").known


@pytest.mark.parametrize(("name", "known"), [("rate", False), ("fee", True)])
def test_a_file_too_large_to_index_is_a_gap_for_the_names_that_it_spells(open_engine, name, known):
    files = {
        "cardinal.toml": "[files]\nmax_bytes = 1000",
        "tax.py": "def rate(): ...\ndef fee(): ...\n",
        "big.py": "import tax\n" + "tax.rate()\n" * 200,
    }
    found = open_engine(files).impact(name)
    assert found.known == known
    assert known or "does not index big.py" in found.reason


def test_a_callback_in_an_object_that_is_handed_on_is_not_unused(open_engine):
    code = "export function load() {\n  start({ on_progress(step) { show(step); } });\n}\n"
    engine = open_engine({"model.js": code})
    assert not engine.references("load.on_progress").known


def test_a_go_method_may_satisfy_a_librarys_interface(open_engine):
    code = (
        'package feeds\n\nimport "sort"\n\ntype byName struct{}\n\n'
        "func (b byName) Swap(i, j int) {}\nfunc (b byName) swapAll() {}\n"
        "func MarshalFeeds(b byName) { sort.Sort(b) }\n"
    )
    engine = open_engine({"go.mod": "module feeds\n", "feeds.go": code})
    assert "through an interface" in engine.impact("byName.Swap").reason
    assert engine.references("byName.swapAll").known and engine.references("MarshalFeeds").known
    counts = {hit.name: hit.own_dependents for hit in engine.search("swap").hits}
    assert counts["Swap"] is None


def test_a_patch_of_a_library_is_not_unused(open_engine):
    code = "module Mail\n  class Message\n    def find_attachment; end\n  end\nend\n"
    own = "class MailBox\n  def sweep_drafts; end\nend\n"
    heir = "class Letter < Mail::Message\n  def before_delivery; end\nend\n"
    engine = open_engine(
        {"config/mail_fixes.rb": code, "app/mail_box.rb": own, "app/letter.rb": heir}
    )
    assert not engine.references("Letter.before_delivery").known
    assert not engine.references("Message.find_attachment").known
    assert engine.references("MailBox.sweep_drafts").known


def test_a_class_that_the_settings_name_may_have_its_bases_methods_called(open_engine):
    settings = "INSTALLED_APPS = []\nAUTHENTICATION_BACKENDS = ['shop.auth.Email']\n"
    code = "class Basic:\n    def get_user(self): ...\nclass Email(Basic): ...\n"
    engine = open_engine({"shop/settings.py": settings, "shop/auth.py": code})
    assert not engine.references("Basic.get_user").known


def test_what_is_handed_on_or_named_at_run_time_has_a_caveat(open_engine):
    script = """\
import { Seeder } from "library";
function make() { return function setUp() {}; }
interface Own { size(): number }
class Data implements Seeder {
  createRows() {}
}
class Box implements Own {
  sweepDrafts() {}
}
make(new Data(), new Box());
"""
    php = """<?php
class Runner {
    function filterCreatedAfter() {}
    function __construct($key) { $this->{camel('filter_' . $key)}(); }
}
new Runner('a');
"""
    engine = open_engine({"main.ts": script, "run.php": php})
    caveats = {each.target.short_name: each.caveat for each in engine.unused().unsure}
    assert "is a value" in caveats["setUp"] and "library" in caveats["createRows"]
    assert "run time" in caveats["filterCreatedAfter"]
    assert "library" not in caveats.get("sweepDrafts", "")
