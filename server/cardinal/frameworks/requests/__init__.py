"""The code and markup that use a route, by its URL or by its name."""
