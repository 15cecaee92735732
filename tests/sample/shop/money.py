# llmnav/1 module
# id=shop.money
# role=Represent amounts as whole cents in one currency.
# search=currency arithmetic|rounding cents
# invariant=Amounts in different currencies are never combined.
# stability=architecture
# /llmnav
"""Exact amounts of money."""

from dataclasses import dataclass


@dataclass(frozen=True, order=True)
class Money:
    """An amount in cents, with its currency."""

    cents: int
    currency: str = "EUR"

    def __add__(self, other: "Money") -> "Money":
        if other.currency != self.currency:
            raise ValueError(f"cannot add {other.currency} to {self.currency}")
        return Money(self.cents + other.cents, self.currency)

    def __sub__(self, other: "Money") -> "Money":
        return self + other.times(-1)

    def times(self, factor: float) -> "Money":
        """Multiply, rounding to the nearest cent."""
        return Money(round(self.cents * factor), self.currency)


# llmnav/1 symbol
# id=shop.money.allocate
# role=Divide an amount into near-equal shares.
# invariant=The shares add up to the original amount.
# stability=contract
# /llmnav
def allocate(amount: Money, parts: int) -> list[Money]:
    """Divide an amount into shares that differ by at most one cent."""
    share, left_over = divmod(amount.cents, parts)
    return [Money(share + (part < left_over), amount.currency) for part in range(parts)]


def format_money(amount: Money) -> str:
    """Write an amount as customers read it, such as `12.50 EUR`."""
    return f"{amount.cents / 100:.2f} {amount.currency}"
