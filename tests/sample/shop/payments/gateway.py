"""The payment provider."""

from collections.abc import Callable

from shop.money import Money
from shop.retry import retry_with_backoff


class Gateway:
    """Sends charges and credits to the payment provider."""

    def __init__(self, post: Callable[[str, dict[str, object]], str]) -> None:
        self.post = post

    # llmnav/1 symbol
    # id=shop.payments.charge
    # role=Take an amount from a customer's card.
    # effect=net.call(payments)
    # stability=contract
    # /llmnav
    def charge(self, card_token: str, amount: Money) -> str:
        """Take an amount from a card and return the payment's reference."""
        body = {"card": card_token, "cents": amount.cents, "currency": amount.currency}
        return retry_with_backoff(lambda: self.post("/charges", body))

    def credit(self, reference: str, amount: Money) -> str:
        """Pay part of an earlier charge back."""
        body = {"charge": reference, "cents": amount.cents}
        return retry_with_backoff(lambda: self.post("/credits", body))
