import pytest

from tests.syntax.outlines import find, outline_of

LICENCE = "Copyright 2020 The Authors. Licensed under the MIT licence."


@pytest.mark.parametrize(
    ("path", "source"),
    [
        ("a.py", 'def f():\n    """Adds.\n\n    Twice.\n    """'),
        ("a.py", "import a\n# Adds.\n#\n# Twice.\n@cache\ndef f(): ..."),
        ("a.py", 'f = 1\n"""Adds.\n\nTwice."""'),
        ("a.js", "/**\n * Adds.\n *\n * Twice.\n */\n// eslint-disable-next-line\nfunction f() {}"),
        ("a.go", "package a\n// Adds.\n//\n// Twice.\n//go:noinline\nfunc f() {}"),
        ("a.rs", "/// Adds.\n///\n/// Twice.\n#[cfg(a)]\n#[inline]\nfn f() {}"),
        ("a.rs", "#[cfg(a)]\n/// Adds.\n///\n/// Twice.\n#[inline]\nfn f() {}"),
        ("a.c", "int a;\n\n\n/*\n * Adds.\n *\n * Twice.\n */\n\nint f(void) {}"),
        ("a.h", "// Adds.\n//\n// Twice.\nMY_API int f(void);"),
        ("a.h", "// Adds.\n//\n// Twice.\nMUST_USE_RESULT\nint f(void);"),
        ("a.c", "/** @brief Adds.\n\nTwice. */\n#ifdef A\nint f(void) {}\n#endif"),
        ("a.cs", "/// Adds.\n///\n/// Twice.\n#if A\n[B]\n#endif\nclass f {}"),
        ("a.cs", "using A;\n\n\n/// Adds.\n///\n/// Twice.\n\nclass f {}"),
        ("a.rb", "a\n\n\n# Adds.\n#\n# Twice.\n\ndef f; end"),
        ("a.sql", "-- Adds.\n--\n-- Twice.\nCREATE TABLE f (a int);"),
        ("a.rb", "# frozen_string_literal: true\n# Adds.\n#\n# Twice.\ndef f; end"),
        ("a.ts", "/** Adds.\n\nTwice. */\n/* llmnav/1 symbol\nid=a.f\n*/\nfunction f() {}"),
        ("a.sh", "# llmnav/1 symbol\n# id=a.f\n# /llmnav\n# Adds.\n#\n# Twice.\nf() { :; }"),
    ],
)
def test_doc_is_prose_without_markers_directives_or_cards(path, source):
    assert find(path, source, "f").doc == "Adds.\n\nTwice."


def test_xml_docs_read_like_the_others():
    source = """
        /// <summary>
        /// Wraps a <see cref="Cart"/>.
        /// </summary>
        /// <param name="size">How many.</param>
        record Box(int size);
        """
    assert find("a.cs", source, "Box").doc.split("\n") == [
        "Wraps a Cart.",
        "",
        "@param size How many.",
    ]


@pytest.mark.parametrize(
    "above", ["// About the section.\n", "run(); /* About the call. */", f"/* {LICENCE} */"]
)
def test_other_comments_are_not_docs(above):
    assert find("a.js", f"{above}\nfunction f() {{}}", "f").doc == ""


@pytest.mark.parametrize(
    ("path", "source"),
    [
        ("a.py", f'#!/usr/bin/env python\n# {LICENCE}\n"""Prices."""\nimport a'),
        ("a.go", f"// {LICENCE}\n\n//go:build linux\n\n// Prices.\npackage a"),
        ("a.rs", f"// {LICENCE}\n#![allow(x)]\n//! Prices.\n\nuse a;"),
        ("a.h", f"// {LICENCE}\n//\n// -------\n// Prices.\n\n#include <a.h>"),
        ("a.swift", "//\n//  a.swift\n//  Shop\n//\n//  Created by A on 1/2/24.\n\n// Prices.\n"),
        ("a.js", "/**\n * @fileoverview Prices.\n */\n'use strict';"),
        ("a.php", f"<?php\n/* {LICENCE} */\n\n/** Prices. */\nnamespace A;"),
        ("a.rb", "# frozen_string_literal: true\n\n# Prices.\n\nrequire 'a'"),
        ("a.ts", "/* llmnav/1 module\nid=a\n*/\n// Prices.\nimport a from 'a';"),
    ],
)
def test_a_files_doc_is_not_its_licence(path, source):
    assert outline_of(path, source).doc == "Prices."


def test_the_first_definitions_doc_is_not_the_files():
    assert outline_of("a.js", "/** Adds. */\nfunction f() {}").doc == ""


def test_a_long_licence_is_no_window():
    assert outline_of("a.c", "/*\n" + f"{LICENCE}\n" * 20 + "*/").definitions == ()
