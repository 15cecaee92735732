"""One file for each framework. It recognises the framework's idioms, and emits keys.

A framework's module defines `read(source: SourceFile, body: Body) -> None`, which adds to the body
that the language's reader has made. See `cardinal.syntax.links.keys` for what it may add.
"""

from __future__ import annotations

import re
from importlib import import_module
from typing import NamedTuple

from cardinal.syntax.links.facts import Body, SourceFile


class Framework(NamedTuple):
    # Below this package.
    module: str
    # The families of the files that it reads. "" is any file that is not linked as code.
    families: tuple[str, ...]
    # Patterns that the file's text and its path must hold, so that other files cost nothing.
    text: str = ""
    path: str = ""


FRAMEWORKS: tuple[Framework, ...] = (
    Framework(
        "templates.provided",
        ("", "python", "ruby", "php", "csharp", "javascript", "java"),
        path=r"(?i)(templates?|views|jinja2|pages|jsp)/|\.(html?|j2|jinja2?|twig|njk|ejs)$",
    ),
    Framework(
        "templates.file_names",
        ("python", "php", "go", "javascript"),
        r"""\.(html?|txt|xml|j2|jinja2?|twig|njk|ejs|tmpl|gohtml)["']""",
    ),
    Framework("templates.django", ("python",), r"Library\(|templatetags|View[,)]"),
    Framework(
        "templates.jinja",
        ("python", "javascript"),
        r"template_(filter|test|global)|context_processor\b|[jJ]inja|nunjucks",
    ),
    Framework("templates.twig", ("php",), r"Twig(Filter|Test|Function)"),
    Framework("templates.laravel", ("php",), r"[vV]iew|[iI]nertia|markdown|Blade::|Mail::"),
    Framework("templates.rails", ("ruby",), r"render|Controller|Mailer|partial"),
    Framework("templates.aspnet", ("csharp",), r"View|Partial|Layout|Invoke|PageModel|partial "),
    Framework("templates.express", ("javascript",), r"\.(render|view)\(|@Render\("),
    Framework("templates.spring", ("java", "kotlin"), r"@Controller|ModelAndView|setViewName"),
    Framework("templates.vue", ("javascript",), r"""\.(component|directive|filter)\(\s*["']"""),
    Framework("templates.angular", ("javascript",), r"@(Component|Directive|Pipe)\("),
)


def read_frameworks(family: str, source: SourceFile, body: Body) -> None:
    for each in FRAMEWORKS:
        if (
            family in each.families
            and re.search(each.path, source.path)
            and re.search(each.text, source.text)
        ):
            import_module(f"{__name__}.{each.module}").read(source, body)
