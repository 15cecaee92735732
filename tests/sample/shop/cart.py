"""What a customer is about to buy."""

from shop.catalog import Product
from shop.money import Money


class Cart:
    """Products and their quantities."""

    def __init__(self) -> None:
        self.lines: dict[Product, int] = {}

    def add(self, product: Product, quantity: int = 1) -> None:
        """Put a product in the cart, or raise its quantity."""
        self.lines[product] = self.lines.get(product, 0) + quantity

    def subtotal(self) -> Money:
        """Add up the lines, before discounts, tax and delivery."""
        return sum((item.price.times(count) for item, count in self.lines.items()), Money(0))

    def grams(self) -> int:
        """Weigh everything in the cart."""
        return sum(item.grams * count for item, count in self.lines.items())
