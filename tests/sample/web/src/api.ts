/* llmnav/1 module
id=web.api
role=Fetch products from the shop's back end.
search=product list|http client
effect=net.call(shop)
stability=contract
*/

export interface Product {
  sku: string;
  title: string;
  cents: number;
}

/** Ask the back end for the products that match a text. */
export async function fetchProducts(text: string): Promise<Product[]> {
  const response = await fetch(`/api/products?q=${encodeURIComponent(text)}`);
  if (!response.ok) {
    throw new Error(`The shop answered ${response.status}`);
  }
  return response.json();
}
