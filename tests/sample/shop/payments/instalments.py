"""Paying in several steps."""

from datetime import date, timedelta

from shop.money import Money, allocate


def payment_plan(total: Money, months: int, start: date) -> list[tuple[date, Money]]:
    """Spread a total over payments that fall due every thirty days."""
    shares = allocate(total, months)
    return [(start + timedelta(days=30 * step), share) for step, share in enumerate(shares)]
