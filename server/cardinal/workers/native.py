"""What to tell a user whose native packages do not load."""

from __future__ import annotations

# Windows says this whichever library is missing, and one package has all that Python lacks.
_MISSING_LIBRARY = "DLL load failed"
_RUNTIME = (
    "It needs the Microsoft Visual C++ Redistributable: "
    "install https://aka.ms/vs/17/release/vc_redist.x64.exe and start again."
)


def runtime_remedy(error: Exception) -> str | None:
    """The remedy for an error that a missing system library caused. None for any other."""
    return _RUNTIME if _MISSING_LIBRARY in str(error) else None
