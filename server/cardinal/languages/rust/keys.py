"""The keys on which Rust's extractor and resolver agree."""


def crate_key(name: str) -> str:
    return f"rust-crate:{name.replace('-', '_')}"
