"""Figures for the shop's owner."""

import csv
from datetime import date
from pathlib import Path

from shop.money import Money, format_money


def revenue_by_month(sales: list[tuple[date, Money]]) -> dict[str, Money]:
    """Add up the sales of each calendar month."""
    totals: dict[str, Money] = {}
    for day, amount in sales:
        month = f"{day:%Y-%m}"
        totals[month] = totals.get(month, Money(0)) + amount
    return totals


def export_csv(totals: dict[str, Money], path: Path) -> None:
    """Write monthly totals to a file that a spreadsheet can open."""
    with path.open("w", newline="") as file:
        csv.writer(file).writerows((month, format_money(total)) for month, total in totals.items())
