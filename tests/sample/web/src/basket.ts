import type { Product } from "./api";
import { formatPrice } from "./price";

/** The visitor's basket, kept in the browser between visits. */
export class Basket {
  private products: Product[] = JSON.parse(localStorage.getItem("basket") ?? "[]");

  /** Add a product and save the basket. */
  add(product: Product): void {
    this.products.push(product);
    localStorage.setItem("basket", JSON.stringify(this.products));
  }

  /** The text on the basket's button. */
  label(): string {
    const cents = this.products.reduce((sum, product) => sum + product.cents, 0);
    return `${this.products.length} items, ${formatPrice(cents)}`;
  }
}
