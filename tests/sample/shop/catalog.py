"""The products on sale."""

from dataclasses import dataclass

from shop.money import Money


@dataclass(frozen=True)
class Product:
    """One article that a customer can buy."""

    sku: str
    title: str
    price: Money
    grams: int = 0


def cheapest_first(products: list[Product]) -> list[Product]:
    """Order products by rising price."""
    return sorted(products, key=lambda product: product.price)
