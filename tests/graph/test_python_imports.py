import pytest

from tests.graph.support import check_imports


def test_a_relative_import_ignores_an_unrelated_file_of_that_name(tmp_path):
    files = {
        "app/__init__.py": "",
        "app/io/reader.py": "def parse(): ...",
        "app/cli/main.py": "from ..io.reader import parse",
        "app/cli/parse.py": "",
        "parse.py": "",
    }
    check_imports(tmp_path, files, {"app/cli/main.py": "app/io/reader.py"})


@pytest.mark.parametrize(
    ("statement", "target"),
    [
        ("import shop.cart", "src/shop/cart.py"),
        ("import shop.cart as basket", "src/shop/cart.py"),
        ("from shop import cart", "src/shop/cart.py"),
        ("from shop import Cart", "src/shop/__init__.py"),
        ("from shop.cart import *", "src/shop/cart.py"),
        ("from shop.plugins import tax", "src/shop/plugins/tax.py"),
        ("from shop.native import speed", "src/shop/native.pyi"),
        ("def f():\n    if x:\n        from shop import (\n         cart)", "src/shop/cart.py"),
        ("import helpers", "tests/helpers.py"),
        ("from tests import helpers", "tests/helpers.py"),
    ],
)
def test_each_form_of_import_names_one_file(tmp_path, statement, target):
    files = {
        "src/shop/__init__.py": "",
        "src/shop/cart.py": "",
        "src/shop/native.pyi": "",
        "src/shop/plugins/tax.py": "",
        "tests/helpers.py": "",
        "tests/test_it.py": statement,
    }
    check_imports(tmp_path, files, {"tests/test_it.py": target})


def test_an_import_in_a_comment_or_string_is_none(tmp_path):
    files = {"a.py": '# import b\n"""\nimport b\n"""\nreimport = 1', "b.py": ""}
    check_imports(tmp_path, files, {})


def test_libraries_are_not_mistaken_for_files_of_their_name(tmp_path):
    files = {
        "app/__init__.py": "",
        "app/requests.py": "",
        "app/main.py": "import requests, yaml",
        "app/glue/types.py": "",
        "app/glue/redis.py": "import redis\nimport types",
        "tests/data/src/yaml/__init__.py": "",
    }
    check_imports(tmp_path, files, {})


def test_projects_in_one_repository_find_each_other_and_prefer_their_own(tmp_path):
    files = {
        "libs/core/pyproject.toml": "",
        "libs/core/core/__init__.py": "",
        "libs/core/util/__init__.py": "",
        "libs/ns/src/acme/billing/__init__.py": "",
        "services/api/pyproject.toml": "",
        "services/api/util/__init__.py": "",
        "services/api/api/main.py": "import core, util\nfrom acme.billing import charge",
    }
    found = "libs/core/core/__init__.py libs/ns/src/acme/billing/__init__.py"
    check_imports(
        tmp_path, files, {"services/api/api/main.py": found + " services/api/util/__init__.py"}
    )


@pytest.mark.parametrize(
    ("name", "settings"),
    [
        ("pyproject.toml", '[tool.pytest.ini_options]\npythonpath = ["backend"]'),
        ("pyproject.toml", '[tool.setuptools]\npackage-dir = {"" = "backend"}'),
        ("pyproject.toml", '[tool.poetry]\npackages = [{include = "shop", from = "backend"}]'),
        ("pyproject.toml", '[tool.hatch.build.targets.wheel]\npackages = ["backend/shop"]'),
        ("setup.cfg", "[options]\npackage_dir =\n  =backend"),
    ],
)
def test_settings_name_the_source_folder(tmp_path, name, settings):
    files = {name: settings, "backend/shop/__init__.py": "", "tests/test_a.py": "import shop"}
    check_imports(tmp_path, files, {"tests/test_a.py": "backend/shop/__init__.py"})


def test_broken_settings_are_passed_over(tmp_path):
    files = {"pyproject.toml": "[tool", "setup.cfg": "]", "a.py": "import b", "b.py": ""}
    check_imports(tmp_path, files, {"a.py": "b.py"})


def test_a_package_may_import_from_itself_by_name(tmp_path):
    files = {"shop/__init__.py": "from shop import tax", "shop/tax.py": ""}
    check_imports(tmp_path, files, {"shop/__init__.py": "shop/tax.py"})


def test_the_root_may_itself_be_a_package(tmp_path):
    files = {"__init__.py": "", "json.py": "", "cart.py": "", "a.py": "import json, shop.cart"}
    check_imports(tmp_path / "shop", files, {"a.py": "cart.py"})


def test_only_what_should_be_here_counts_as_unresolved(tmp_path):
    files = {
        "shop/__init__.py": "",
        "shop/a.py": "import os, numpy\nfrom .gone import x, y\nimport shop.lost",
    }
    check_imports(tmp_path, files, {}, unresolved=2)
