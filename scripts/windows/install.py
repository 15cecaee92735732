"""Fill the Wine prefix: Python, the locked packages, git, the model and a copy of the checkout."""

import hashlib
import io
import shutil
import sys
import tempfile
import zipfile
from collections.abc import Callable
from pathlib import Path

from cardinal.embedding.model_files import locate
from cardinal.workspace.user import DEFAULT_MODEL, DEFAULT_REVISION, ModelChoice
from scripts.checkout import ROOT, UV, run
from scripts.windows import wine
from scripts.windows.wine import DRIVE, FOLDER, PROFILE

CHECKOUT = DRIVE / "cardinal"
_HERE = Path(__file__).parent
_SYSTEM = DRIVE / "windows" / "system32"
_PACKAGES = DRIVE / "venv" / "Lib" / "site-packages"
_LAUNCHER = DRIVE / "python" / "launcher.exe"
_COMMAND = "from cardinal.cli.main import main\nraise SystemExit(main())\n"
# Rust's wheels import this function, which Wine 8 has only under another name.
_FORWARDER = "LIBRARY bcryptprimitives.dll\nEXPORTS\nProcessPrng = advapi32.SystemFunction036\n"


def install() -> None:
    """Wine is running. What is slow is done again only when its lock changes."""
    python_lock = _HERE / "python.lock"
    _unless_done(_install_python, python_lock)
    _unless_done(_install_packages, python_lock, ROOT / "uv.lock")
    git = (_HERE / "git_stand_in.py").read_text("utf-8")
    _write_program(DRIVE / "git" / "git.exe", r"C:\python\python.exe -IS", git)
    _write_program(DRIVE / "venv" / "Scripts" / "cardinal.exe", wine.PYTHON, _COMMAND)
    _copy_model()
    _copy_checkout()
    _share_drive()


def _unless_done(step: Callable[[], None], *inputs: Path) -> None:
    stamp = wine.PREFIX / f"{step.__name__}.done"
    digest = hashlib.sha256(b"".join(each.read_bytes() for each in inputs))
    if not stamp.exists() or stamp.read_bytes() != digest.digest():
        stamp.unlink(missing_ok=True)
        step()
        stamp.write_bytes(digest.digest())


def _install_python() -> None:
    python = DRIVE / "python"
    wine.remove(python)
    wine.run_quietly("wine", "winecfg", "-v", "win10")
    source = ["--platform", "win-64", "--override-channels", "--channel", "conda-forge"]
    run("micromamba", "create", "--yes", "--prefix", python, *source, "-f", _HERE / "python.lock")
    shutil.copy(next(python.rglob("distlib/t64.exe")), _LAUNCHER)
    # micromamba lays pip out as for Linux, in a folder that Windows cannot tell from `Lib`.
    wine.remove(python / "lib")
    # numpy calls functions that Wine's C runtime lacks.
    (_SYSTEM / "ucrtbase.dll").unlink()
    shutil.copy(python / "ucrtbase.dll", _SYSTEM)
    if not (library := _SYSTEM / "bcryptprimitives.dll").exists():
        (FOLDER / "forwarder.def").write_text(_FORWARDER, "utf-8")
        run("ld", "-m", "i386pep", "--shared", "-e", "0", "-o", library, FOLDER / "forwarder.def")


def _install_packages() -> None:
    wine.remove(DRIVE / "venv")
    # In a venv, as users have it, python.exe is only a launcher of the real process.
    if wine.run(r"C:\python\python.exe", "-m", "venv", "--without-pip", r"C:\venv"):
        sys.exit("Windows's Python did not start. Set WINEDEBUG=err+all to see why.")
    lock = FOLDER / "requirements.txt"
    lock.write_text(run(UV, "export", "--frozen", "--no-emit-project"), "utf-8")
    platform = ["--python-platform", "x86_64-pc-windows-msvc", "--python-version", "3.11"]
    locked = ["--require-hashes", "--only-binary", ":all:", "--requirements", str(lock)]
    run(UV, "pip", "install", "--target", _PACKAGES, *platform, *locked, cwd=FOLDER)
    (_PACKAGES / "cardinal.pth").write_text("C:\\cardinal\\server\n", "utf-8")


def _write_program(file: Path, python: str, source: str) -> None:
    """An .exe as pip makes them: a launcher, the interpreter's path, and a zip to run."""
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as zipped:
        zipped.writestr("__main__.py", source)
    file.parent.mkdir(exist_ok=True)
    file.write_bytes(_LAUNCHER.read_bytes() + f"#!{python}\n".encode() + archive.getvalue())


def _copy_model() -> None:
    """From this machine's cache, so that the tests need no network."""
    with tempfile.TemporaryDirectory() as home:
        model = locate(ModelChoice(DEFAULT_MODEL, DEFAULT_REVISION), Path(home), lambda _: None)
    snapshot = model.tokenizer.parent
    copy = PROFILE / ".cache" / "huggingface" / "hub" / Path(*snapshot.parts[-3:])
    shutil.copytree(snapshot, copy, dirs_exist_ok=True)


def _copy_checkout() -> None:
    """A copy, since the two Pythons would overwrite each other's bytecode."""
    listed = run("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard")
    paths = {Path(path) for path in listed.split("\0") if (ROOT / path).is_file()}
    for file in list(CHECKOUT.rglob("*")):
        if file.is_file() and file.suffix != ".pyc" and file.relative_to(CHECKOUT) not in paths:
            file.unlink()
    for path in paths:
        (CHECKOUT / path).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy2(ROOT / path, CHECKOUT / path)


def _share_drive() -> None:
    """As Windows does, offer the drive under a UNC path too."""
    share = wine.PREFIX / "dosdevices" / "unc" / "localhost" / "c$"
    if not share.exists():
        share.parent.mkdir(parents=True, exist_ok=True)
        share.symlink_to(DRIVE)
