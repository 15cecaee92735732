"""Coupons."""

from shop.money import Money

COUPONS = {"WELCOME": 0.10, "SPRING": 0.25}


def apply_coupon(amount: Money, code: str) -> Money:
    """Take a coupon's percentage off an amount. Unknown codes change nothing."""
    return amount - amount.times(COUPONS.get(code.upper(), 0))
