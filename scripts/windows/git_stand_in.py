"""What `git.exe` runs under Wine: it hands its work to Linux's git.

This shows how Cardinal finds git, starts it and reads its answers. It is not Git for Windows.
Wine can start a Linux program, but cannot share a pipe with it or wait for it, hence the files.
"""

import os
import sys
import time

# `import subprocess` would double the time that each call takes.
assert sys.platform == "win32"
import _winapi  # noqa: E402

PREFIX = os.environ["WINEPREFIX"]
_PRINTS_A_PATH = {"--absolute-git-dir", "--show-toplevel"}
_READS_INPUT = ("--batch", "--stdin", "-f")


def to_linux(word: str) -> str:
    if word[1:3] in (":\\", ":/"):
        return f"{PREFIX}/dosdevices/{word[0].lower()}:/{word[3:]}".replace("\\", "/")
    return "/dev/null" if word == os.devnull else word


def to_windows(path: bytes) -> bytes:
    return path.replace(f"{PREFIX}/drive_c".encode(), b"C:")


def quoted(word: str) -> str:
    return "'{}'".format(to_linux(word).replace("'", "'\\''"))


def repoint_work_tree(folder: str) -> None:
    """git has written a Linux path into its `.git`. A relative one is right on both sides."""
    if os.path.isfile(pointer := os.path.join(folder, ".git")):
        with open(pointer, "r+b") as file:
            target = os.fsdecode(to_windows(file.read().removeprefix(b"gitdir:").strip()))
            relative = os.path.relpath(target, folder).replace("\\", "/")
            file.seek(0)
            file.write(os.fsencode(f"gitdir: {relative}\n"))
            file.truncate()


def main() -> int:
    arguments = sys.argv[1:]
    job = rf"C:\git\jobs\{os.urandom(8).hex()}"
    os.makedirs(job)
    with open(rf"{job}\in", "wb") as file:
        if any(word.startswith(_READS_INPUT) for word in arguments):
            file.write(sys.stdin.buffer.read())
    settings = [f"{k}={quoted(v)}" for k, v in os.environ.items() if k.startswith("GIT_")]
    command = [*settings, "git", "-C", *map(quoted, [os.getcwd(), *arguments])]
    script = f"cd {quoted(job)}\n{' '.join(command)} <in >out 2>err\necho $? >new\nmv new status\n"
    with open(rf"{job}\sh", "wb") as file:
        file.write(os.fsencode(script))
    shell = f'sh "{to_linux(job)}/sh"'
    _winapi.CreateProcess(r"Z:\bin\sh", shell, None, None, False, 0, None, "C:\\", None)
    while not os.path.exists(rf"{job}\status"):
        time.sleep(0.005)
    results = {}
    for name in os.listdir(job):
        with open(rf"{job}\{name}", "rb") as file:
            results[name] = file.read()
        os.remove(file.name)
    os.rmdir(job)
    if "worktree" in arguments:
        for word in arguments:
            repoint_work_tree(word)
    prints_a_path = _PRINTS_A_PATH & set(arguments)
    sys.stdout.buffer.write(to_windows(results["out"]) if prints_a_path else results["out"])
    sys.stderr.buffer.write(results["err"])
    return int(results["status"])


if __name__ == "__main__":
    sys.exit(main())
