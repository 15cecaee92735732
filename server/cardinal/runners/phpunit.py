"""PHPUnit, and Pest on top of it."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence

from cardinal.languages.php import PHPUNIT_CONFIGS
from cardinal.linking.globs import matches
from cardinal.linking.paths import folder_of, join
from cardinal.runners.manifests import Manifests
from cardinal.runners.suite import Arguments, Suite, as_argument, relative

_PEST = re.compile(r'"pestphp/pest"')
_PLACE = re.compile(r"<(directory|file|exclude)\b([^<>]*)>([^<>]*)</")
_SUFFIX = re.compile(r'suffix="([^"]*)"')
_TAKES_SEVERAL = re.compile(r'"phpunit/phpunit": ?"[\^~]?(1[1-9]|[2-9]\d)\b')


def find_suite(manifests: Manifests, test: str) -> Suite | None:
    config = manifests.nearest(test, *PHPUNIT_CONFIGS)
    composer = manifests.nearest(config or test, "composer.json")
    if not config and "TestCase" not in manifests.read(test):
        return None
    folder = folder_of(config or composer or "")
    name = "pest" if composer and manifests.search(composer, _PEST) else "phpunit"
    homes = (folder_of(each) for each in manifests.above(config or test, "composer.json"))
    places = (join(home, f"{each}/{name}") for home in homes for each in ("vendor/bin", "bin"))
    installed = next(filter(manifests.exists, places), None)
    if installed is None and composer and not manifests.is_installed(name):
        installed = join(folder_of(composer), f"vendor/bin/{name}")
    return Phpunit(name, folder, ("php", relative(installed, folder)) if installed else (name,))


class Phpunit(Suite):
    def select(self, manifests: Manifests, tests: Sequence[str]) -> Iterable[Arguments]:
        paths = [as_argument(self.inside(each)) for each in tests]
        # Earlier versions run the first path, and pass over the others without a word.
        takes_several = manifests.search(join(self.folder, "composer.json"), _TAKES_SEVERAL)
        return [paths] if takes_several else [[path] for path in paths]

    def discovers(self, manifests: Manifests, test: str) -> bool:
        configs = manifests.named(self.folder, *PHPUNIT_CONFIGS)
        text = manifests.text(configs[0]) if configs else ""
        suites = text.partition("<testsuite")[2].rpartition("</testsuite")[0]
        found = False
        for tag, attributes, place in _PLACE.findall(suites):
            if matches(test, join(self.folder, f"{place.strip()}/**")):
                if tag == "exclude":
                    return False
                suffix = _SUFFIX.search(attributes)
                found |= tag == "file" or test.endswith(suffix[1] if suffix else "Test.php")
        return found
