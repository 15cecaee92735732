"""Read a long text in parts: its title, prose and code, and the names that it spells."""

from __future__ import annotations

import re
from collections import Counter
from dataclasses import dataclass

from cardinal.search.limits import READ_CHARS

_TITLE_WORDS = 30
_PROSE_WORDS = 110
_FENCE = re.compile(r"\s*+(```|~~~)")
_LINK = re.compile(r"\b(?:https?|ftp)://[^\s)>\]]++")
_PLAIN_WORD = re.compile(r"[(\"'*]*+[^\W\d_][a-z'’-]*+[.,:;?!)\"*]*+")
_PROMPT = re.compile(r"\s*+(>>>|\.\.\.|\$ |In \[|Out ?\[|at |File \"|#\d|E {2})")
_SENTENCE_END = re.compile(r"(?<=[a-z][.?!]) ")
_ERROR = re.compile(
    r"(?:Error|Exception|Warning|\b(?i:error|panic|fatal|warn))\b[^:\n]{0,40}: *(.+)"
)
_QUOTED = re.compile(r'["“]([^"“”\n]{12,200})["”]')
_DOTTED = re.compile(r"(?<![\w$])[^\W\d][\w$]*+(?:(?:\.|::|#|->)[^\W\d][\w$]*+)*+")
_SEPARATOR = re.compile(r"\.|::|#|->")
_SPELLED_AS_CODE = re.compile(r"[A-Z_.:#>]")
_MAX_EMBEDDED_CHARS = 1500
_MAX_NAME_CHARS = 200
_MAX_MESSAGES = 4
_REPORT_WORDS = 15


@dataclass(frozen=True, slots=True)
class Parts:
    title: str
    # The sentences, the title among them.
    prose: str
    # Everything else: code, output and stack traces.
    code: str
    # What is spelled as code, each split at its dots, with how often it occurs.
    names: Counter[tuple[str, ...]]
    # What a program may have printed: the text after `Error:`, and quotations.
    messages: tuple[str, ...]

    @property
    def is_report(self) -> bool:
        """Whether someone wrote it, and did not only paste a program's output."""
        return len(self.prose.split()) - len(self.title.split()) >= _REPORT_WORDS

    @property
    def summary(self) -> str:
        """As much of the sentences as the model reads."""
        return " ".join(self.prose.split()[:_PROSE_WORDS])[:_MAX_EMBEDDED_CHARS]


def parts_of(text: str) -> Parts:
    if len(text) > READ_CHARS:
        # A log says what was run at its start, and what went wrong at its end.
        text = f"{text[: READ_CHARS // 2]}\n{text[-READ_CHARS // 2 :]}"
    lines = [line for line in _without_comments(_LINK.sub(" ", text)).split("\n") if line.strip()]
    prose: list[str] = []
    code: list[str] = []
    is_fenced = False
    for line in lines:
        if _FENCE.match(line):
            is_fenced ^= line.count("```") != 2
        (prose if not is_fenced and _is_sentence(line) else code).append(line)
    errors = [found[1] for line in lines if (found := _ERROR.search(line[:1000]))]
    title = _title(lines[0] if lines else "", errors)
    names = _names_in("\n".join(prose), False) + _names_in("\n".join(code), True)
    messages = dict.fromkeys([*reversed(errors), *_QUOTED.findall("\n".join(prose))])
    return Parts(
        title,
        "\n".join(dict.fromkeys([title, *prose])),
        "\n".join(code),
        names,
        tuple(message for message in messages if message.count(" ") >= 2)[:_MAX_MESSAGES],
    )


def _without_comments(text: str) -> str:
    """An issue template's instructions stand in HTML comments."""
    first, *others = text.split("<!--")
    return first + " ".join(other.split("-->", 1)[-1] for other in others)


def _is_sentence(line: str) -> bool:
    tokens = line.split()
    if _PROMPT.match(line) or line.startswith(("\t", "    ")):
        return False
    plain = sum(_PLAIN_WORD.fullmatch(token) is not None for token in tokens)
    return plain >= 4 and 2 * plain > len(tokens)


def _title(first_line: str, errors: list[str]) -> str:
    """The first line, unless it only opens a trace or a log. Then the error says more."""
    is_banner = first_line.lstrip().startswith(("Traceback", "===", "___", "```"))
    if errors and (is_banner or _PROMPT.match(first_line)):
        first_line = errors[-1]
    if len(first_line.split()) > _TITLE_WORDS:
        first_line = _SENTENCE_END.split(first_line, 1)[0]
    return " ".join(first_line.split()[:_TITLE_WORDS])[:_MAX_EMBEDDED_CHARS]


def _names_in(text: str, is_code: bool) -> Counter[tuple[str, ...]]:
    return Counter(
        tuple(_SEPARATOR.split(found[0]))
        for found in _DOTTED.finditer(text)
        if len(found[0]) <= _MAX_NAME_CHARS
        and (
            _SPELLED_AS_CODE.search(found[0])
            or text.startswith(("(", "`"), found.end())
            or (is_code and text.endswith((".", "@", "import "), 0, found.start()))
        )
    )
