"""Find what a name in a component's template means: an option's member, or a name of its script."""

from __future__ import annotations

from cardinal.linking import values as v
from cardinal.linking.scoped import ScopedResolver
from cardinal.linking.values import Values
from cardinal.syntax.links import expressions as x
from cardinal.syntax.links.keys import COMPONENT, FILTER, TAG
from cardinal.syntax.tags import kebab_case

# Options that hold members, and options that are functions which return them.
_GROUPS = ("methods", "computed", "filters")
_FUNCTIONS = ("setup", "data")
_MAX_MIXINS = 16


class VueResolver(ScopedResolver):
    def special_name(self, path: str, name: str) -> Values:
        own = self.special_member(path, name) or self.evaluator.declared(path, name)
        return own or self._global(path, FILTER, name)

    def special_member(self, path: str, name: str) -> Values:
        """A member of the component's instance."""
        for options in self._options(path):
            holders = [self._option(options, group) for group in _GROUPS]
            holders += [self._returned(options, function) for function in _FUNCTIONS]
            for holder in holders:
                if found := self._own(self.evaluator.member(holder, name)):
                    # `methods: { format }` passes on what the script has imported.
                    is_defined = found[0].form == v.DEFINITION
                    return found if is_defined else self.evaluator.declared(path, name) or found
            if found := self._own(self.evaluator.member(options, name)):
                return found if found[0].form == v.DEFINITION else ()
        return ()

    def special_component(self, path: str, name: str) -> Values:
        spellings = (name, name[:1].lower() + name[1:], kebab_case(name))
        for spelling in spellings:
            found = self.evaluator.declared(path, spelling)
            # A variable `modal` does not hide the component `Modal`.
            if found and (spelling == name or found[0].path != path):
                return found
        return self._registered(path, "components", spellings) or self._global(
            path, COMPONENT, name
        )

    def special_directive(self, path: str, name: str) -> Values:
        spellings = (name, name[:1].lower() + name[1:], kebab_case(name))
        own = self.evaluator.declared(path, "v" + name)
        own = own or self._registered(path, "directives", spellings)
        if own and own[0].form not in (v.DEFINITION, v.MODULE):
            own = next(filter(None, (self.evaluator.declared(path, e) for e in spellings)), own)
        return own or self._global(path, TAG, "v" + name)

    def _global(self, path: str, namespace: str, name: str) -> Values:
        """What the application has registered, or else what a bundler imports by itself."""
        return self.evaluator.evaluate(path, x.first(x.key(namespace, name), x.name(name)))

    def _registered(self, path: str, group: str, spellings: tuple[str, ...]) -> Values:
        holders = [self._option(options, group) for options in self._options(path)]
        found = (self.evaluator.member(each, name) for each in holders for name in spellings)
        return next(filter(None, map(self._own, found)), ())

    def _options(self, path: str) -> list[Values]:
        """The component's options, and then those that it extends and mixes in."""
        exported = self.project.export(path, "default")
        found = [self.evaluator.evaluate(path, exported)] if exported else []
        for options in found:
            listed = self._option(options, "mixins")
            inherited = [
                each for mixins in listed if mixins.form == v.ITEMS for each in mixins.detail
            ]
            for each in (*self._option(options, "extends"), *inherited):
                default = (
                    self.evaluator.member((each,), "default") if each.form == v.MODULE else (each,)
                )
                if default not in found and len(found) < _MAX_MIXINS:
                    found.append(default)
        return found

    def _option(self, options: Values, name: str) -> Values:
        return self._own(self.evaluator.contents(self.evaluator.member(options, name)))

    def _returned(self, options: Values, name: str) -> Values:
        functions = [each for each in self._option(options, name) if each.form == v.FUNCTION]
        return v.merge(self.evaluator.evaluate(e.path, x.call(e.detail[0])) for e in functions)

    @staticmethod
    def _own(found: Values) -> Values:
        return tuple(each for each in found if each.path)


RESOLVER = VueResolver
