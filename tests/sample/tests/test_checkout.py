# llmnav/1 file
# id=shop.checkout.tests
# role=Pin the order in which discount, tax and delivery apply.
# stability=implementation
# /llmnav
from shop.cart import Cart
from shop.catalog import Product
from shop.checkout import order_total
from shop.money import Money


def test_order_total_taxes_the_discounted_goods():
    cart = Cart()
    cart.add(Product("tea", "Green tea", Money(1000), grams=200))
    assert order_total(cart, "FR", "WELCOME") == Money(900 + 180 + 510)
