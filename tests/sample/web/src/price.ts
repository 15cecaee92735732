/** Write cents in the visitor's own number format. */
export function formatPrice(cents: number, locale = "en-IE"): string {
  return new Intl.NumberFormat(locale, { style: "currency", currency: "EUR" }).format(cents / 100);
}
