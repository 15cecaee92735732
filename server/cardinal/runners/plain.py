"""Runners that need nothing but their manifest."""

from __future__ import annotations

import re

from cardinal.linking.paths import folder_of
from cardinal.runners.manifests import Manifests
from cardinal.runners.suite import Suite, WholeSuite

_FLUTTER = re.compile(r"sdk: *flutter")


def find_dart_suite(manifests: Manifests, test: str) -> Suite | None:
    if (pubspec := manifests.nearest(test, "pubspec.yaml")) is None:
        return None
    runner = "flutter" if manifests.search(pubspec, _FLUTTER) else "dart"
    return Dart(runner, folder_of(pubspec), (runner, "test"))


class Dart(Suite):
    def discovers(self, manifests: Manifests, test: str) -> bool:
        return self.inside(test).startswith("test/") and test.endswith("_test.dart")


def find_swift_suite(manifests: Manifests, test: str) -> Suite | None:
    package = manifests.nearest(test, "Package.swift")
    return WholeSuite("swift", folder_of(package), ("swift", "test")) if package else None
