"""The platforms that get a .vsix of their own."""

import os
import platform
import sys
from dataclasses import dataclass


@dataclass(frozen=True)
class Platform:
    target: str
    """VS Code's name for it."""
    triple: str
    """uv's name for it."""
    pythons: tuple[str, ...] = ("3.11", "3.12", "3.13", "3.14")


PLATFORMS = (
    Platform("linux-x64", "x86_64-manylinux_2_28"),
    Platform("linux-arm64", "aarch64-manylinux_2_28"),
    Platform("darwin-arm64", "aarch64-apple-darwin"),
    Platform("darwin-x64", "x86_64-apple-darwin", ("3.11", "3.12", "3.13")),
    Platform("win32-x64", "x86_64-pc-windows-msvc"),
)

# onnxruntime's wheels need macOS 14, and uv would assume an older one.
CROSS_ENV = {**os.environ, "MACOSX_DEPLOYMENT_TARGET": "14.0"}


def this_platform() -> Platform | None:
    machines = {"x86_64": "x64", "amd64": "x64", "aarch64": "arm64", "arm64": "arm64"}
    target = f"{sys.platform}-{machines.get(platform.machine().lower())}"
    return next((each for each in PLATFORMS if each.target == target), None)
