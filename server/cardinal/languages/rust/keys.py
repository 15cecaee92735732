"""The keys on which Rust's extractor and resolver agree."""

# Files whose submodules lie beside them.
FOLDER_MODULES = ("mod.rs", "lib.rs", "main.rs")


def crate_key(name: str) -> str:
    return f"rust-crate:{name.replace('-', '_')}"
