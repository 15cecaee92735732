"""Build the extension's .vsix, with the server's wheel, its lock and the platform's uv inside."""

import argparse
import hashlib
import json
import shutil
import tempfile
from pathlib import Path

from scripts.checkout import DIST, EXTENSION, ROOT, UV, build_wheel, export_lock, run
from scripts.platforms import CROSS_ENV, PLATFORMS, Platform, this_platform

BUNDLED = EXTENSION / "bundled"


def vsix_path(platform: Platform | None) -> Path:
    return DIST / f"cardinal-{platform.target if platform else 'universal'}.vsix"


def bundle_server() -> None:
    """Put the wheel and the lock in place, with the digest that names their environment."""
    wheel = build_wheel(BUNDLED)
    lock = export_lock(BUNDLED, lean=True)
    digest = hashlib.sha256(wheel.read_bytes() + lock.read_bytes()).hexdigest()[:12]
    (BUNDLED / "bundle.json").write_text(json.dumps({"digest": digest, "wheel": wheel.name}))


def bundle_uv(platform: Platform | None) -> None:
    """Take the checkout's release of uv, and its licences, from the platform's wheel."""
    for previous in BUNDLED.glob("uv*"):
        previous.unlink()
    if platform is None:
        return
    version = run(UV, "--version").split()[1]
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        options = ["--target", scratch, "--python-platform", platform.triple, "--only-binary", "uv"]
        run(UV, "pip", "install", *options, f"uv=={version}", cwd=folder, env=CROSS_ENV)
        name = "uv.exe" if platform.target.startswith("win32") else "uv"
        shutil.copy(folder / "bin" / name, BUNDLED)
        for licence in folder.glob("uv-*.dist-info/licenses/*"):
            shutil.copy(licence, BUNDLED / f"uv-{licence.name}")


def package(platform: Platform | None) -> None:
    bundle_uv(platform)
    vsix = vsix_path(platform)
    target = ["--target", platform.target] if platform else []
    options = ["--no-dependencies", "--allow-missing-repository", "--out", str(vsix), *target]
    run(ROOT / "node_modules" / ".bin" / "vsce", "package", *options, cwd=EXTENSION)
    print(f"Built {vsix.relative_to(ROOT)} ({vsix.stat().st_size / 1e6:.1f} MB)")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument("--all", action="store_true", help="every platform, and the universal build")
    mode.add_argument("--dev", action="store_true", help="only a readable build, to run in place")
    args = parser.parse_args()

    shutil.rmtree(BUNDLED, ignore_errors=True)
    BUNDLED.mkdir()
    shutil.copy(ROOT / "server" / "cardinal" / "cards" / "config.schema.json", BUNDLED)
    DIST.mkdir(exist_ok=True)
    run("node", "build.mjs", *(["--dev"] if args.dev else []), cwd=EXTENSION)
    if args.dev:
        return
    bundle_server()
    shutil.copy(ROOT / "LICENSE", EXTENSION)
    for platform in [None, *PLATFORMS] if args.all else [this_platform()]:
        package(platform)


if __name__ == "__main__":
    main()
