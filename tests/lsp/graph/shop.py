"""A project with a core module, and ways to point into it."""

from lsprotocol import types

MONEY = '''"""Amounts."""


def to_cents(amount):
    return round(amount * 100)


def unused():
    pass


class Wallet:
    def drain(self):
        return to_cents(1)
'''
USER = "from shop.money import to_cents\n\n\ndef price_{0}():\n    return to_cents({0})\n"
FILES = {
    "shop/__init__.py": "",
    "shop/money.py": MONEY,
    **{f"shop/user{number}.py": USER.format(number) for number in range(10)},
    "shop/app.py": "from shop.user0 import price_0\n\nlabel = '😀', price_0()\n",
    "shop/loose.py": "def empty(thing):\n    thing.drain()\n",
    "shop/run.sh": "greet() {\n  echo hello\n}\ngreet\n",
    "tests/test_money.py": "from shop import money\n\n\ndef test_one():\n    money.to_cents(1)\n",
    "docs/guide.md": "# Guide\n\nCall `to_cents()`.\n",
}


def at(path, word):
    """The 0-based line and column of a word's last occurrence, in ASCII text."""
    before = FILES[path][: FILES[path].rindex(word)].split("\n")
    return len(before) - 1, len(before[-1])


def span(line, column, length):
    return types.Range(types.Position(line, column), types.Position(line, column + length))
