"""Links to `docs/rules.md`, which ships with the package so that they work offline."""

from __future__ import annotations

from functools import cache
from pathlib import Path

_HERE = Path(__file__).parent
# In a wheel, and in a checkout.
_PAGES = (_HERE / "rules.md", _HERE.parents[2] / "docs" / "rules.md")


@cache
def explanation_uri(code: str, *, by_line: bool = False) -> str | None:
    """The section on `code`. `by_line` suits an editor that opens the page as text."""
    page = next((page for page in _PAGES if page.is_file()), None)
    lines = page.read_text("utf-8").splitlines() if page else []
    heading = f"### {code}"
    if page is None or heading not in lines:
        return None
    line = f"L{lines.index(heading) + 1}-" if by_line else ""
    return f"{page.as_uri()}#{line}{code.lower()}"
