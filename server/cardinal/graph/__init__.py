"""Who depends on what: resolvers, links, core modules and impact."""
