export { Basket } from "./basket";
export { attachSuggestions } from "./searchBox";
