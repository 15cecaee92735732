"""Invoices as plain text."""

from shop.cart import Cart
from shop.checkout import order_total
from shop.money import format_money


def render_invoice(number: int, cart: Cart, country: str) -> str:
    """Lay out an invoice, one line for each product."""
    lines = [f"Invoice {number:06}"]
    for product, quantity in cart.lines.items():
        lines.append(f"{quantity} x {product.title}: {format_money(product.price.times(quantity))}")
    lines.append(f"Total: {format_money(order_total(cart, country))}")
    return "\n".join(lines)
