import os
import subprocess

from cardinal.context.tokens import count_tokens
from tests.support import CARDINAL, run


def test_ctx_prints_each_format_within_its_budget(sample, open_engine):
    open_engine(root=sample)
    for flags, opening in [
        ((), "== shop/tax.py"),
        (("--format", "markdown"), "## `shop/tax.py"),
        (("--format", "json"), '{"notes":[],'),
        (("--json",), '{"notes":[],'),
    ]:
        done = run(sample, "ctx", "sales", "tax", "--budget", 300, *flags)
        assert (done.status, done.err) == (0, "")
        assert done.out.startswith(opening)
        assert count_tokens(done.out) <= 300
    assert "\nWhy: hit 1" in run(sample, "ctx", "sales tax", "--explain").out
    assert "== shop/" not in run(sample, "ctx", "price", "-lang:python").out


def test_ctx_prints_the_same_bytes_in_every_process_and_from_a_fresh_index(sample, tmp_path):
    def packed(seed):
        variables = {"PYTHONHASHSEED": seed, "CARDINAL_HOME": str(tmp_path / seed)}
        # Python's isolated mode would ignore the seed.
        command = [word for word in CARDINAL if word != "-I"]
        command += ["ctx", "charge the order's total", "--explain", "--root", sample]
        return subprocess.run(command, env=os.environ | variables, capture_output=True).stdout

    first = packed("1")
    assert first.count(b"\n== ") > 5
    assert packed("2") == first


def test_ctx_refuses_wrong_usage(sample):
    for arguments, cause in [
        ((), "empty"),
        (("tax", "--budget", "0"), "from 1 to 200000"),
        (("tax", "--budgte", "9"), "unknown option --budgte"),
        (("tax", "--budget", "5"), "Allow at least"),
    ]:
        done = run(sample, "ctx", *arguments)
        assert (done.status, done.out) == (2, "")
        assert cause in done.err
