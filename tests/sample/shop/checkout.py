# llmnav/1 module
# id=shop.checkout
# role=Turn a cart into a paid order.
# search=place an order|amount due
# invariant=Tax is charged after the discount and before delivery.
# risk=money
# rel=workflow>shop.payments.charge
# rel=test>shop.checkout.tests
# stability=architecture
# /llmnav
"""From cart to paid order."""

from shop.cart import Cart
from shop.discounts import apply_coupon
from shop.money import Money
from shop.payments.gateway import Gateway
from shop.shipping import delivery_fee
from shop.tax import sales_tax


def order_total(cart: Cart, country: str, coupon: str = "") -> Money:
    """Work out what the customer pays, with discount, tax and delivery."""
    goods = apply_coupon(cart.subtotal(), coupon)
    return goods + sales_tax(goods, country) + delivery_fee(goods, cart.grams())


def place_order(cart: Cart, country: str, card_token: str, gateway: Gateway) -> str:
    """Charge the customer and return the payment's reference."""
    if not cart.lines:
        raise ValueError("the cart is empty")
    return gateway.charge(card_token, order_total(cart, country))
