"""Value-added tax."""

from shop.money import Money

RATES = {"DE": 0.19, "FR": 0.20, "NL": 0.21}


def sales_tax(amount: Money, country: str) -> Money:
    """Work out the tax that is due in the buyer's country."""
    return amount.times(RATES.get(country, 0))
