"""Install as the extension does, from its lean lock, and use every part that loads other packages.

Usage: python -m tests.extension_environment
"""

import json
import os
import shutil
import sys
import tempfile
from functools import partial
from pathlib import Path

from cardinal.store.cleanup import size_of
from scripts.checkout import SAMPLE, UV, build_wheel, export_lock, run
from tests.indexer.chroma_server import chroma_run

QUERY = "make photos smaller"
_IMPORT_EVERYTHING = """
import cardinal, importlib, pkgutil
for module in pkgutil.walk_packages(cardinal.__path__, "cardinal."):
    if not module.name.endswith("__main__"):
        importlib.import_module(module.name)
"""


def main():
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        workspace = shutil.copytree(SAMPLE, folder / "workspace")
        environment = folder / "venv"
        run(UV, "venv", "--no-project", "--python", sys.executable, environment, cwd=folder)
        install = [UV, "pip", "install", "--python", environment, "--no-deps"]
        run(*install, "--require-hashes", "-r", export_lock(folder, lean=True), cwd=folder)
        run(*install, build_wheel(folder), cwd=folder)
        megabytes = size_of(environment) / 1e6
        run(environment / "bin" / "python", "-I", "-c", _IMPORT_EVERYTHING, cwd=folder)

        def index(home, config, *options):
            (folder / "config.toml").write_text(config, "utf-8")
            env = {name: value for name, value in os.environ.items() if "CARDINAL" not in name}
            env |= {
                "CARDINAL_HOME": str(folder / home),
                "CARDINAL_CONFIG": str(folder / "config.toml"),
            }
            cardinal = partial(run, environment / "bin" / "cardinal", cwd=workspace, env=env)
            try:
                indexed = json.loads(cardinal("index", "--json", *options))
                found = json.loads(cardinal("search", QUERY, "--json"))
                cardinal("doctor")
            finally:
                cardinal("stop")
            # Cardinal goes on without a Chroma that fails, and only its log tells at once.
            log = "".join(each.read_text("utf-8") for each in (folder / home).rglob("indexer.log"))
            if log or not found["metadata"]["semantic"]:
                sys.exit(f"The extension's environment fails with {home}: {log or found}")
            return indexed

        index("embedded Chroma", "")
        (folder / "server").mkdir()
        with chroma_run(folder / "server") as port:
            config = f'[chroma]\nurl = "http://127.0.0.1:{port}"\n'
            index("a server to publish to", config, "--publish")
            second = index("a server to search on", f'{config}search = "server"\n')
    if second["embedded"] or not second["fetched"]:
        sys.exit(f"The extension's environment did not fetch its vectors: {second}")
    print(f"The extension's environment of {megabytes:.0f} MB works with both kinds of Chroma")


if __name__ == "__main__":
    main()
