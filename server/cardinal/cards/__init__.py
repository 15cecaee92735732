"""`llmnav/1` cards: parser, rules, formatter, registry and catalogs."""
