"""Small repositories with cards, read in this process."""

from cardinal.cards.loader import Loader

ROLE = "Compute the berth fee owed for one finished visit."


def card(id="harbor.fee", *fields, scope="file", opener="/*", role=ROLE, stability="contract"):
    body = [f"llmnav/1 {scope}", f"id={id}", f"role={role}", *fields, f"stability={stability}"]
    if closer := {"/*": "*/", "<!--": "-->"}.get(opener):
        return f"{opener} " + "\n".join([*body, closer]) + "\n"
    return "".join(f"{opener} {line}\n" for line in [*body, "/llmnav"])


def write(root, files):
    for path, content in files.items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_bytes(content if isinstance(content, bytes) else content.encode())


def deck_of(root, files):
    write(root, files)
    return Loader(root, None).load()


def covered(text, span):
    lines = text.split("\n")[span.line - 1 : span.end_line]
    lines[-1] = lines[-1][: span.end_column]
    lines[0] = lines[0][span.column :]
    return "\n".join(lines)


def applied(text, edits):
    def offset(line, column):
        return sum(len(before) + 1 for before in text.split("\n")[: line - 1]) + column

    for span, new in sorted(edits, reverse=True):
        text = text[: offset(*span[:2])] + new + text[offset(*span[2:]) :]
    return text
