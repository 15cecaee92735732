"""Returns."""

from shop.money import Money
from shop.payments.gateway import Gateway

RETURN_DAYS = 30


def refund(gateway: Gateway, reference: str, paid: Money, days_since_delivery: int) -> str:
    """Pay a returned order back, if it came within the return period."""
    if days_since_delivery > RETURN_DAYS:
        raise ValueError("the return period has ended")
    return gateway.credit(reference, paid)
