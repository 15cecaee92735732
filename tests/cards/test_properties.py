"""The parser never throws; formatting is idempotent and touches no byte outside a card."""

from hypothesis import example, given, seed, settings
from hypothesis import strategies as st

from cardinal.cards.canonical import canonical_text, refusals
from cardinal.cards.config import ConfigError, parse_config
from cardinal.cards.deck import CardFile
from cardinal.cards.formatter import splice
from cardinal.cards.graph_inputs import parse_graph_input
from cardinal.cards.lexicon import Lexicon
from cardinal.cards.locate import StoredText, locate_stored, with_lf
from cardinal.cards.registry import Registry
from cardinal.cards.sources import stored_text
from cardinal.cards.vocabulary import KEYS
from tests.cards.support import applied

CONFIG = parse_config("")
EXTENSIONS = ["ts", "py", "go", "rs", "c", "rb", "sh", "sql", "php", "vue", "dart", "html"]
PIECES = [
    *("/*", "*/", "<!--", "-->", "//", "#", "--", "/**", "*", "/llmnav", "llmnav/1", "llmnav/2"),
    *(
        "/* llmnav/1 symbol",
        "\n# llmnav/1 file\n",
        "\n// llmnav/1 symbol\n",
        "<!-- LLMNAV/1 Module",
    ),
    *("\n", "\n", "\n", "\r\n", "\r", " ", "\t", "\f", "\u2028", "'", '"', "`", "\\", '"""', "@a("),
    *("id=a.b", "rel=test>", "role=", "owns=a||é", "risk=auth", "effect=x(", "=", "|", ">", "🚢"),
    *("function f() {", "def f():", "class A", "}", "export ", "<script>", "const ", "<<EOT\n"),
]
soup = st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=40).map("".join)
value = st.text("ab |=>é*#", max_size=8)
field = st.builds(
    "{}{}={}".format, st.sampled_from(["", " ", " * "]), st.sampled_from([*KEYS]), value
)


@st.composite
def untidy_card(draw):
    opener = draw(st.sampled_from(["/*", "<!--", "//", "#", "--"]))
    indent, gap = draw(st.sampled_from(["", "  ", "\t"])), draw(st.sampled_from(["", " ", "  "]))
    lines = [
        f"llmnav/1 {draw(st.sampled_from(['file', 'Symbol']))}",
        *draw(st.lists(field, max_size=5)),
    ]
    if closer := {"/*": "*/", "<!--": "-->"}.get(opener):
        return (
            indent + opener + gap + "\n".join(lines) + draw(st.sampled_from("\n ")) + closer + "\n"
        )
    return "".join(f"{indent}{opener}{gap}{line}\n" for line in [*lines, "/llmnav"])


code = st.sampled_from(["x = 1  \n", "\n", "s = 'größe'\n", "function f() {}\n", "\t\f\n"])
sources = st.lists(untidy_card() | code, max_size=6).map("".join)
quickly = settings(max_examples=300, deadline=None, database=None)


def read(path, text):
    source = StoredText(path, 0, text)
    return CardFile.of(*source, locate_stored(source), CONFIG)


def formatted(path, data):
    text = stored_text(data)
    cards = [card for card in read(path, text).cards if not refusals(card)]
    return splice(data, text, cards)


def outside_cards(path, text):
    for card in reversed(read(path, text).cards):
        text = text[: card.offset] + "§" + text[card.offset + len(card.text) :]
    return text


@seed(1)
@quickly
@given(st.sampled_from(EXTENSIONS), soup)
@example("ts", "/* llmnav/1 symbol\r/*\n")
def test_any_text_parses_to_places_that_exist(extension, text):
    file = read(f"a.{extension}", text)
    lines = with_lf(text).split("\n")
    for card in file.cards:
        assert text[card.offset :].startswith(card.text)
        for each in card.fields:
            assert lines[each.line - 1][each.column :].startswith(f"{each.key}=")
            assert lines[each.line - 1][each.value_column :].startswith(each.value)
    for finding in file.findings:
        line, column, end_line, end_column = finding.span
        assert (line, column) <= (end_line, end_column)
        assert end_column <= len(lines[end_line - 1])
        for fix in finding.fixes:
            assert applied(with_lf(text), fix.edits) != with_lf(text)


@seed(2)
@quickly
@given(
    st.sampled_from(EXTENSIONS),
    sources,
    st.sampled_from(["\n", "\r\n", "\r"]),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
)
def test_formatting_is_idempotent_and_stays_inside_cards(extension, text, newline, codec):
    path, text = f"a.{extension}", text.replace("\n", newline)
    once = formatted(path, text.encode(codec))
    after = once.decode(codec)
    assert formatted(path, once) == once
    assert outside_cards(path, after) == outside_cards(path, text)
    assert after.count("\r") + after.count("\n") == after.count(newline) * len(newline)
    for old, new in zip(read(path, text).cards, read(path, after).cards, strict=True):
        assert refusals(new) or canonical_text(new, newline) == new.text
        assert all(new.get(key) == old.get(key) for key in KEYS if any(old.get(key)))


NAMES = ["id", "state", "to", "by", "lint", "aliases", "version", "coverageRules", "match", "x"]
json_values = st.recursive(
    st.sampled_from(['"a.b"', '"redirect"', '"replaced"', '""', "1", "1e999", "null", "true"]),
    lambda inner: (
        st.lists(inner, max_size=3).map(lambda items: f"[{','.join(items)}]")
        | st.lists(st.tuples(st.sampled_from(NAMES), inner), max_size=4).map(
            lambda pairs: "{" + ", ".join(f'"{key}": {value}' for key, value in pairs) + "}"
        )
    ),
)


@seed(3)
@quickly
@given(json_values | soup)
def test_any_hand_kept_file_gives_findings_and_no_exception(text):
    findings = [*Registry(text).faults, *Lexicon(text).findings(["a.b"], bool)]
    findings.append(parse_graph_input("g.json", text).fault)
    try:
        parse_config(text)
    except ConfigError as error:
        findings += error.findings
    assert all(1 <= finding.span.line <= text.count("\n") + 1 for finding in findings)
