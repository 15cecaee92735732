"""The card commands, with llmnav's flags and output shapes."""
