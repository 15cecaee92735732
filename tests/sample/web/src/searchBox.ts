import { fetchProducts } from "@/api";
import { debounce } from "@/debounce";
import { formatPrice } from "@/price";

/** Suggest products below an input as the visitor types. */
export function attachSuggestions(input: HTMLInputElement, list: HTMLElement): void {
  const suggest = debounce(async (text: string) => {
    const rows = (await fetchProducts(text)).map((product) => {
      const row = document.createElement("li");
      row.textContent = `${product.title} ${formatPrice(product.cents)}`;
      return row;
    });
    list.replaceChildren(...rows);
  }, 150);
  input.addEventListener("input", () => suggest(input.value));
}
