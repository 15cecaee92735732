"""The names that Ruby's reader and resolver agree on, and how Rails derives one from another."""

from __future__ import annotations

import re

import inflection

# These end names in `Body.values`. After a method: that it is its class's, that views may call it,
# and the modules that it mixes into the class that calls it. After a class: that it is a model.
ON_CLASS, FOR_VIEWS, MIXES_IN, IS_MODEL = " on class", " for views", " mixes in", ".is a model"
# Provided by the files that make modules' methods visible in views.
HELPERS = "ruby-helpers"
# A specifier for all of the folder `support` beside the file.
SUPPORT_FILES = "support/**/*.rb"

_HELPER_FILE = re.compile(r"(?:^|/)app/helpers/(.+)_helper\.rb$")
_VIEW_FILE = re.compile(r"(?:^|/)app/views/(.+)/[^/]+$")


def patch_key(constant: str) -> str:
    """Provided by the files that mix modules into a class from outside it."""
    return f"ruby-patch:{constant}"


def is_helper(path: str) -> bool:
    return _HELPER_FILE.search(path) is not None


def served_by(path: str) -> str:
    """`Admin.Users` for a view in `admin/users` or for `admin/users_helper.rb`; else ""."""
    found = _VIEW_FILE.search(path) or _HELPER_FILE.search(path)
    return class_name(found[1]) if found else ""


def class_name(name: str) -> str:
    """`Admin.User` for `admin/user`."""
    return ".".join(inflection.camelize(part) for part in name.split("/") if part)


def model_name(table: str) -> str:
    return class_name(inflection.singularize(table))
