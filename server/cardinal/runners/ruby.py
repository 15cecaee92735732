"""RSpec, `rails test` and Minitest."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence

from cardinal.linking.paths import folder_of, join
from cardinal.runners.manifests import Manifests
from cardinal.runners.suite import Arguments, ListedSuite, Suite, as_argument

_TESTS_FOLDER = re.compile(r"(?:^|/)(?:spec|test)/")
_MINITEST = re.compile(r"\b[Mm]ini[Tt]est\b")
_RSPEC = re.compile(r"\brspec\b")
# Ruby runs one file, and Minitest reads what is left of the arguments as its options.
_LOAD_EACH = "require File.expand_path(ARGV.shift) until ARGV.empty?"


def find_suite(manifests: Manifests, test: str) -> Suite | None:
    if not test.endswith(".rb"):
        return None
    manifest = manifests.nearest(test, "Gemfile", "*.gemspec", ".rspec", "Rakefile")
    conventional = _TESTS_FOLDER.search(test)
    folder = (
        folder_of(manifest) if manifest else test[: conventional.start() if conventional else 0]
    )
    bundler = ("bundle", "exec") if manifests.nearest(test, "Gemfile") else ()
    if _is_for_rspec(manifests, folder, test):
        return Rspec("rspec", folder, (*bundler, "rspec"))
    if manifests.exists(join(folder, "bin/rails")):
        return Rails("rails", folder, ("ruby", "bin/rails", "test"))
    own = "-Ispec" if "/spec/" in f"/{test}" else "-Itest"
    return Minitest("minitest", folder, (*bundler, "ruby", "-Ilib", own))


def _is_for_rspec(manifests: Manifests, folder: str, test: str) -> bool:
    if not test.endswith("_spec.rb"):
        return False
    if manifests.nearest(test, ".rspec") or manifests.search(join(folder, "Gemfile"), _RSPEC):
        return True
    helpers = manifests.above(test, "spec_helper.rb", "test_helper.rb")
    return not any(manifests.search(each, _MINITEST) for each in (test, *helpers))


class Rspec(Suite):
    def discovers(self, manifests: Manifests, test: str) -> bool:
        return self.inside(test).startswith("spec/")


class Rails(Suite):
    def select(self, manifests: Manifests, tests: Sequence[str]) -> Iterable[Arguments]:
        # Each is a glob in which a backslash becomes a slash, so nothing can be escaped.
        globs = (re.sub(r"[\\*\[\]{}]", "?", self.inside(each)) for each in tests)
        # Rails 6 passes over a path unless its first folder is a plain word.
        return [[each if re.match(r"\w+/", each, re.A) else f"bin/../{each}" for each in globs]]

    def discovers(self, manifests: Manifests, test: str) -> bool:
        path = self.inside(test)
        is_usual = path.startswith("test/") and path.endswith("_test.rb")
        return is_usual and not path.startswith("test/system/")


class Minitest(ListedSuite):
    def select(self, manifests: Manifests, tests: Sequence[str]) -> Iterable[Arguments]:
        paths = [as_argument(self.inside(each)) for each in tests]
        return [paths if len(paths) == 1 else ["-e", _LOAD_EACH, *paths]]
