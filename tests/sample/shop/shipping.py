# llmnav/1 module
# id=shop.shipping
# role=Price the delivery of a parcel by its weight.
# search=postage|free delivery
# stability=contrat
# /llmnav
"""Delivery prices."""

import math

from shop.money import Money

FREE_FROM = Money(5000)


def delivery_fee(subtotal: Money, grams: int) -> Money:
    """Charge by the started kilogram. Large orders ship free."""
    if subtotal >= FREE_FROM:
        return Money(0)
    return Money(390) + Money(120).times(math.ceil(grams / 1000))
