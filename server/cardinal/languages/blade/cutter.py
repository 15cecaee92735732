"""A Blade template's PHP, and the views and components that it names."""

from __future__ import annotations

import re

from cardinal.languages.blade.names import livewire_class, view_key
from cardinal.syntax import brackets
from cardinal.syntax.cutout import Cutout
from cardinal.syntax.links import expressions as x
from cardinal.syntax.links.keys import COMPONENT, HOLE, TAG
from cardinal.syntax.tags import Holes, pascal_case, read_tag

_NEXT = re.compile(
    r"\{\{--|@?\{\{|@?\{!!|<\?(?:php\b|=)|<(?:x[-:]|livewire:)(?=\w)"
    r"|\bwire:(?!model|key|target|loading)[\w.-]{1,80}=\"(?P<action>\w+)"
    r"|\B@(?P<directive>@?\w+)(?P<arguments>[ \t]*\()?"
)
_CLOSERS = {"{{--": "--}}", "{{": "}}", "{!!": "!!}", "<?php": "?>", "<?=": "?>"}
_PHP = brackets.tokens(r""""(?:\\.|[^"\\])*+"?|'(?:\\.|[^'\\])*+'?""", r"/\*.*?(?:\*/|\Z)|//[^\n]*")
_STRING = re.compile(r"""\s*(["'])([\w.:/\\-]+)\1\s*""")
_PART = re.compile(r"""\s*(["'])([\w.:/${}>-]+)\1\s*""")
_VARIABLE = re.compile(r"\{\$[^{}]*\}|\$\w+(?:->\w+)?")
_LOOPS = {"foreach": "foreach", "forelse": "foreach", "for": "for"}
# The positions of the arguments that name a view, or a list of views.
_INCLUDES = {
    **dict.fromkeys(("extends", "extendsFirst", "component", "componentFirst"), (0,)),
    **dict.fromkeys(("include", "includeIf", "includeFirst", "includeIsolated"), (0,)),
    **dict.fromkeys(("includeWhen", "includeUnless"), (1,)),
    "each": (0, 3),
}
_BUILT_IN = re.compile(r"end\w*|if|else|elseif|unless|isset|empty|section|yield|stop|csrf|push")
_OF_STYLE_SHEETS = frozenset({"media", "supports", "container", "import", "layer", "scope"})


def cut(path: str, text: str) -> Cutout:
    return _BladeCutter(path, text).read()


class _BladeCutter:
    def __init__(self, path: str, text: str) -> None:
        self.path = path
        self.text = text
        self.cutout = Cutout(text, "php")

    def read(self) -> Cutout:
        text, at = self.text, 0
        self.cutout.glue("<?php\n")
        while found := _NEXT.search(text, at):
            mark, at = found[0], found.end()
            if found["directive"]:
                at = self._directive(found)
            elif found["action"]:
                self._action(*found.span("action"))
            elif mark in _CLOSERS:
                at = brackets.until(text, _CLOSERS[mark], at)
                if mark in ("<?php", "<?="):
                    self.cutout.wrap("", found.end(), at, "\n?><?php\n")
                elif mark != "{{--":
                    self._expression(found.end(), at)
            elif mark[0] == "<":
                at = self._component(found.start())
        return self.cutout

    def _expression(self, start: int, end: int) -> None:
        self.cutout.wrap("_(", start, end, "\n);")

    def _directive(self, found: re.Match[str]) -> int:
        name, start = found["directive"], found.end()
        if name[0] == "@" or name in _OF_STYLE_SHEETS:
            return start
        if not found["arguments"] and name in ("php", "verbatim"):
            end = brackets.until(self.text, "@end" + name, start)
            if name == "php":
                self.cutout.wrap("", start, end, "\n;")
            return end
        if not (name in _LOOPS or name in _INCLUDES or _BUILT_IN.fullmatch(name)):
            self.cutout.use(x.key(TAG, name), *found.span("directive"))
        if not found["arguments"]:
            return start
        end = brackets.closing(self.text, start - 1, _PHP)
        arguments = brackets.split(self.text, start, end, ",", _PHP)
        strings = [_STRING.fullmatch(self.text, *each) for each in arguments]
        if name in _LOOPS:
            self.cutout.wrap(f"{_LOOPS[name]}(", start, end, "\n){}")
        elif name == "use":
            named = strings[0].span(2) if strings[0] else arguments[0]
            alias = f" as {strings[1][2]}" if strings[1:] and strings[1] else ""
            self.cutout.wrap("use ", *named, f"{alias};")
        elif name == "inject" and len(strings) == 2 and strings[0] and strings[1]:
            root = "" if strings[1][2].startswith("\\") else "\\"
            self.cutout.wrap(f"${strings[0][2]}=new {root}", *strings[1].span(2), ";")
        else:
            self._expression(start, end)
            self._views(name, arguments)
        return end

    def _views(self, directive: str, arguments: list[tuple[int, int]]) -> None:
        if directive == "livewire" and (named := _STRING.fullmatch(self.text, *arguments[0])):
            self.cutout.use(livewire_class(named[2]), *named.span(2))
        for position in _INCLUDES.get(directive, ()):
            for start, end in arguments[position : position + 1]:
                if directive.endswith("First"):
                    for named in _STRING.finditer(self.text, start, end):
                        self.cutout.use(view_key(named[2]), *named.span(2), "include")
                else:
                    self._view(start, end)

    def _view(self, start: int, end: int) -> None:
        """A view's name, which may be strings joined with other values."""
        parts = [
            _PART.fullmatch(self.text, *each)
            for each in brackets.split(self.text, start, end, ".", _PHP)
        ]
        if first := next(filter(None, parts), None):
            name = "".join(_VARIABLE.sub(HOLE, part[2]) if part else HOLE for part in parts)
            self.cutout.use(view_key(name), *first.span(2), "include")

    def _component(self, at: int) -> int:
        """Read a component's tag. Its other attributes are then read as any text is."""
        tag = read_tag(self.text, at, Holes("{", self._after_echo))
        if tag.name.startswith("livewire:"):
            self.cutout.use(livewire_class(tag.name.partition(":")[2]), tag.start, tag.end)
        elif (name := tag.name[2:].rpartition("::")[2]).partition(":")[0] != "slot":
            view, last = f"components.{name}", name.rpartition(".")[2]
            views = map(view_key, (view, f"{view}.index", f"{view}.{last}"))
            self.cutout.use(x.first(*views), tag.start, tag.end, "include")
            class_name = ".".join(["App.View.Components", *map(pascal_case, name.split("."))])
            self.cutout.use(
                x.first(x.key(COMPONENT, tag.name), x.module(class_name)), tag.start, tag.end
            )
        for each in tag.attributes:
            if each.value and each.name.startswith(":") and not each.name.startswith("::"):
                self._expression(*each.value)
        return tag.end

    def _after_echo(self, start: int) -> int:
        is_echo = self.text.startswith("{{", start)
        found = self.text.find("}}", start, start + 400) if is_echo else -1
        return found + 2 if found >= 0 else start + 1

    def _action(self, start: int, end: int) -> None:
        """`wire:click="save"` in a Livewire component's view."""
        _, is_livewire, name = self.path.partition("/livewire/")
        owner = livewire_class(name.partition(".")[0]) if is_livewire else x.UNKNOWN
        self.cutout.use(x.member(x.instance(owner), self.text[start:end]), start, end)
