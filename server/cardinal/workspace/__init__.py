"""Which files count and why, how they are decoded, and the settings that govern them."""
