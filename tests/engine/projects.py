"""Snapshots of small projects that are indexed in this process."""

from types import SimpleNamespace

from cardinal.analysis.source import FileText, analyse_buffer
from cardinal.engine.snapshots import SharedByReaders, Snapshot
from cardinal.workspace.view import FileView
from tests.graph.support import Index, clean

SHOP = {
    "shop/__init__.py": "",
    "shop/tax.py": """
        # llmnav/1 module
        # id=shop.tax
        # role=Work out the tax on an order.
        # stability=contract
        # /llmnav

        RATE = 2


        # llmnav/1 symbol
        # id=shop.tax.rate
        # role=Give the rate for a country.
        # stability=contract
        # /llmnav
        def rate(country):
            return RATE


        def exempt(country):
            return rate(country) == 0
    """,
    "shop/cart.py": """
        from shop.tax import rate


        class Cart:
            def total(self):
                return rate("fr")

            def clear(self):
                pass
    """,
    "shop/checkout.py": """
        from shop.cart import Cart


        def pay():
            return Cart().total()
    """,
    "shop/app.py": """
        from shop.checkout import pay


        def main():
            pay()
    """,
    "shop/loose.py": """
        def guess(thing):
            return thing.total()
    """,
    "tests/test_cart.py": """
        from shop.cart import Cart


        def test_total():
            assert Cart().total()
    """,
    "tests/test_tax.py": """
        from shop.tax import exempt


        def test_exempt():
            assert not exempt("fr")
    """,
    "docs/guide.md": "# Guide\n\nCall `shop.tax.rate` for the rate.\n",
}


class InlineWorker:
    def call(self, function, *arguments):
        return function(*arguments)


class Project(Index):
    def snapshot(self, buffers=()):
        opened = {p: analyse_buffer(FileText(p, clean(text))) for p, text in dict(buffers).items()}
        reader = SimpleNamespace(db=self.db, shared=SharedByReaders(None))
        view = FileView(self.root)
        for path, buffer in opened.items():
            view.set_text(path, buffer.text)
        return Snapshot(reader, view, opened, InlineWorker())

    def edited(self, path, old, new):
        assert old in self.texts[path]
        return {path: self.texts[path].replace(old, new)}
