"""Files that git would keep but an index should not: binary, minified, oversized and secret."""

from __future__ import annotations

import os
import re
import stat
from functools import lru_cache
from pathlib import Path

from cardinal.languages import is_prose, language_for, load
from cardinal.workspace.credentials import TextKind, mask_credentials
from cardinal.workspace.paths import has_link
from cardinal.workspace.text import decode

_BINARY_NAME = re.compile(
    r"\.(png|jpe?g|gif|ico|webp|bmp|tiff?|pdf|zip|gz|tgz|xz|bz2|zst|7z|tar|jar|whl|class|py[co]"
    r"|so|dll|dylib|exe|wasm|woff2?|ttf|otf|eot|mp[34]|mov|ogg|wav|mo|onnx|sqlite3?|parquet)$"
)
_MINIFIED_NAME = re.compile(r"[.-]min\.(m?js|css)$|\.([cm]?[jt]s|css)\.map$")
_NO_SAMPLE = r"(?!(.*[._-])?(example|sample|template|dist|schema)\b)"
_STAGE = r"(prod(uction)?|stag(e|ing)|dev(elopment)?|test|qa|live|local)"
_SECRET_NAME = re.compile(
    r"\.env(rc)?|\.env[._-](?!(.*\.)?(example|sample|template|dist)\b|(.*\.)?([cm]?[jt]s|py)$).*"
    rf"|.+\.env|env\.{_STAGE}|id_(rsa|dsa|ecdsa|ed25519)([_-][\w-]+)?"
    r"|.+\.(pem|key|p8|p12|pfx|ppk|jks|keystore|keytab|kdbx|ovpn)"
    r"|.+\.(tfstate(\..+)?|tfvars(\.json)?|kubeconfig|publishsettings)"
    rf"|kubeconfig([._-]{_STAGE})?(\.ya?ml)?"
    r"|[._]netrc|\.(npmrc|yarnrc\.yml|pypirc|pgpass|htpasswd|git-credentials|dev\.vars)"
    r"|\.(s3cfg|boto|my(login)?\.cnf|dockercfg|dockerconfigjson|vault-token|terraformrc|authinfo)"
    r"|\.(secrets?|pg_service\.conf|sentryclirc|\w+_history)|\.?vault[_-]pass(word)?(\.txt)?"
    r"|\.?credentials|rclone\.conf|(client_secret[\w.-]*|application_default_credentials)\.json"
    rf"|.*accesskeys\.csv|{_NO_SAMPLE}([\w.-]*\.|{_STAGE}[_-])?(secrets?|credentials)"
    rf"([_-]{_STAGE})?(\.[\w-]+){{0,2}}\.(json|ya?ml|toml|ini|properties|conf|csv)"
)
# Files whose name is ordinary, and whose folder tells.
_SECRET_PATH = re.compile(
    r"(^|/)(\.(kube|ssh)/[^/]+|\.docker/config\.json|\.config/gh/hosts\.yml|\.composer/auth\.json"
    r"|\.azure/\w*token\w*\.json|\.?huggingface/token|\.secrets/.+"
    r"|secrets/[\w-]*(pass(word)?|secret|token|key)(\.txt)?)$"
)
# Translations bear the same name, auth.json.
_COMPOSER_CREDENTIALS = re.compile(r'"(http-basic|git(hub|lab)-oauth|gitlab-token|bearer)": ?\{')
# What editors and people add to the name of a copy.
_COPY_ENDING = re.compile(r"(~|\.(bak|backup|old|orig|save|copy|tmp|sw[op]|enc|\d{1,14})){1,3}$")
_SETTINGS_NAME = re.compile(
    r"\.(json[c5]?|ya?ml|toml|ini|cfg|cnf|conf|config|properties|xml|plist|tf|env)\b|^\.\w+rc$"
)
_TRANSLATIONS = re.compile(r"(^|[/._-])(locales?|i18n|l10n|langs?|translations?|messages)[/._-]")
# A header alone is ordinary in code that handles keys, so key material must follow it.
_PRIVATE_KEY = re.compile(
    r"-----BEGIN [A-Z ]{0,30}PRIVATE KEY(?: BLOCK)?-----"
    r"(?:[\s\"'+,]|\\[rn]|[\w-]{1,40}: .{0,200}\n){1,40}+[A-Za-z0-9+/]{20,}"
)
_KEY_MATERIAL = re.compile(r"[A-Za-z0-9+/=]{16,}")
_KEY_BOUNDARY = re.compile("-----(?:END|BEGIN)")
_MAX_KEY_CHARS = 16_000
# Written lines average under 60 characters; a minifier's run to thousands.
_MINIFIED_LINE_CHARS = 500
_MINIFIED_MIN_CHARS = 5_000
# A notebook's outputs make up most of its size, so it is judged again without them.
_MAX_UNSTRIPPED_BYTES = 100_000_000
_MAX_STRIPPED_CHARS = 1_500_000
# Some programs save a notebook as one line, which every definition in it then has as its text.
_STRIPPED_MINIFIED_MIN_CHARS = 200_000


class Skip(Exception):
    """The file stays out of the index. The message is the reason."""


# Every command has all files judged again, and this would be a quarter of the time.
@lru_cache(16_384)
def reason_from_name(path: str, size: int, max_bytes: int) -> str | None:
    name = path.rpartition("/")[2].lower()
    if _is_secret(path.lower()):
        return "secret: files of this name hold credentials"
    if _BINARY_NAME.search(name):
        return "binary"
    if _MINIFIED_NAME.search(name):
        return "minified"
    if size > max_bytes and language_for(path).strip:
        is_huge = size > _MAX_UNSTRIPPED_BYTES
        return f"oversized: {size:,} bytes with its outputs" if is_huge else None
    if size > max_bytes:
        return f"oversized: {size:,} bytes, over the {max_bytes:,} of files.max_bytes"
    return None


def read_source(root: Path, path: str, max_bytes: int = 16_000_000) -> str:
    """Return a file's text, or raise `Skip`."""
    return screen(path, read_unscreened(root, path, max_bytes))


def read_unscreened(root: Path, path: str, max_bytes: int = 16_000_000) -> str:
    """The text may hold secrets, unless it is known to be one that `screen` has returned."""
    # Since it was listed, it may have become a pipe, and it or any folder above it a link.
    if has_link(root, path):
        raise Skip("behind a link")
    flags = sum(getattr(os, name, 0) for name in ("O_NOFOLLOW", "O_NONBLOCK", "O_BINARY"))
    try:
        with open(os.open(f"{root}/{path}", os.O_RDONLY | flags), "rb") as file:
            status = os.fstat(file.fileno())
            if not stat.S_ISREG(status.st_mode):
                raise Skip("not a regular file")
            if reason := reason_from_name(path, status.st_size, max_bytes):
                raise Skip(reason)
            data = file.read()
    except OSError as error:
        raise Skip(f"unreadable: {error.strerror}") from error
    text = decode(data)
    if text is None:
        raise Skip("binary")
    return text


def screen(path: str, text: str) -> str:
    """Return the text that may be indexed, or raise `Skip`."""
    if "\0" in text:
        raise Skip("binary")
    if path.rpartition("/")[2] == "auth.json" and _COMPOSER_CREDENTIALS.search(text):
        raise Skip("secret: it holds Composer's credentials")
    least = _MINIFIED_MIN_CHARS
    if strip := language_for(path).strip:
        text, least = load(strip)(text), _STRIPPED_MINIFIED_MIN_CHARS
        if len(text) > _MAX_STRIPPED_CHARS:
            raise Skip(f"oversized: {len(text):,} characters without its outputs")
    is_dense = len(text) > max(least, _MINIFIED_LINE_CHARS * (text.count("\n") + 1))
    if is_dense and not is_prose(path):
        raise Skip(f"minified: its lines average over {_MINIFIED_LINE_CHARS} characters")
    return mask_credentials(_without_keys(text) if "PRIVATE KEY" in text else text, _kind_of(path))


def _is_secret(path: str) -> bool:
    folder, slash, name = path.rpartition("/")
    original = _COPY_ENDING.sub("", name)
    if _SECRET_NAME.fullmatch(name) or (original != name and _SECRET_NAME.fullmatch(original)):
        return True
    # Every walk asks about every file, and the pattern is slow to fail.
    may_tell = "." in folder or "secrets" in folder or "huggingface" in folder
    return may_tell and _SECRET_PATH.search(folder + slash + original) is not None


def _kind_of(path: str) -> TextKind:
    language, lowered = language_for(path), path.lower()
    if language.grammars or language.is_embedded:
        return "code"
    is_settings = _SETTINGS_NAME.search(lowered.rpartition("/")[2])
    return "settings" if is_settings and not _TRANSLATIONS.search(lowered) else "prose"


def _without_keys(text: str) -> str:
    """Blank the keys that code quotes, keeping every position. A file that is a key is skipped."""
    pieces: list[str] = []
    at, first = 0, len(text) - len(text.lstrip())
    while key := _PRIVATE_KEY.search(text, at):
        start, limit = key.start(), key.end() + _MAX_KEY_CHARS
        if start == first or '"private_key"' in text[max(0, start - 20) : start]:
            raise Skip("secret: it holds a private key")
        # Without an end of its own, a key ends where the next one begins.
        boundary = _KEY_BOUNDARY.search(text, key.end(), limit)
        end = boundary.start() if boundary else limit
        pieces += [
            text[at:start],
            _KEY_MATERIAL.sub(lambda run: " " * len(run[0]), text[start:end]),
        ]
        at = end
    return "".join([*pieces, text[at:]])
