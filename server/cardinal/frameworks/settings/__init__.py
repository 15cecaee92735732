"""Settings and environment variables: what provides them, and what reads them."""
