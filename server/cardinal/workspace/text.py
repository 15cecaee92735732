"""Turn bytes into text the way their author's editor would."""

from __future__ import annotations

import codecs
import re
from dataclasses import dataclass

# UTF-32's little-endian mark begins with UTF-16's, so it is tried first.
_MARKS = (
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)
_SAMPLE_BYTES = 8192
_DECLARED = re.compile(rb"\A(?:[^\n]*\n)?[ \t]*#[^\n]*?coding[:=][ \t]*([-\w.]+)")
# Legacy encodings that editors still save in. A short list keeps the detector from exotic guesses.
_LEGACY = ["cp1251", "koi8_r", "cp1253", "cp1255", "cp1256", "cp932", "euc_jp", "gb18030", "cp949"]
# The detector needs a few sentences, and a comment is shorter. The commonest letters of a script
# make up at least this share of its text, and far less of anything decoded wrongly.
_TELLTALES = (
    (("cp1251", "koi8_r", "cp866"), "[оеаинтсрвлкмдпу]", 0.55),
    (("cp1253",), "[αοιετσνηυρπκμςάέίό]", 0.55),
    (("cp1255",), "[יוהאלמרתבנשעם]", 0.55),
    (("cp1256",), "[اليمونرتبةعدف]", 0.55),
    (("cp932", "euc_jp"), "[\u3041-\u30fc]", 0.25),
)
_HIGH_BYTES = re.compile(rb"[\x80-\xff]+")


@dataclass(frozen=True, slots=True)
class Encoding:
    """How a file is stored: `mark + text.encode(codec)` gives its bytes."""

    codec: str = "utf-8"
    mark: bytes = b""


def detect_encoding(data: bytes) -> Encoding | None:
    """Return the encoding of `data`, or None when it is not text."""
    for mark, codec in _MARKS:
        if data.startswith(mark):
            return Encoding(codec, mark)
    if b"\0" in data[:_SAMPLE_BYTES]:
        return _unmarked_utf16(data[:_SAMPLE_BYTES])
    if data.isascii() or _decodes(data, "utf-8"):
        return Encoding()
    return Encoding(_legacy_codec(data))


def decode(data: bytes) -> str | None:
    """Return the text with LF line ends and no byte-order mark, or None for binary data."""
    encoding = detect_encoding(data)
    if encoding is None:
        return None
    return normalize(data[len(encoding.mark) :].decode(encoding.codec, "replace"))


def normalize(text: str) -> str:
    """Give editor text the form that `decode` gives file text."""
    text = text.removeprefix("\ufeff")
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def _unmarked_utf16(sample: bytes) -> Encoding | None:
    # Source is mostly ASCII, which UTF-16 stores with a zero in every second byte.
    for codec, low, high in (("utf-16-le", 0, 1), ("utf-16-be", 1, 0)):
        letters, zeros = sample[low::2], sample[high::2]
        printable = sum(byte >= 32 or byte in b"\t\n\r" for byte in letters)
        if letters and zeros.count(0) > 0.8 * len(letters) and printable > 0.95 * len(letters):
            return Encoding(codec)
    return None


def _legacy_codec(data: bytes) -> str:
    declared = _DECLARED.match(data)
    if declared and _decodes(data, declared[1].decode()):
        return declared[1].decode()
    # UTF-8 with a few stray bytes: valid multi-byte sequences rarely occur by chance.
    lenient = data.decode("utf-8", "replace")
    strays = lenient.count("\ufffd")
    if len(lenient) - len(lenient.encode("ascii", "ignore")) > 2 * strays:
        return "utf-8"
    # Western text has lone accents among ASCII letters; other scripts come in runs.
    runs = _HIGH_BYTES.findall(data)
    if sum(map(len, runs)) > 1.8 * len(runs):
        lines = b"\n".join(line for line in data.splitlines() if not line.isascii())
        if codec := _codec_by_letters(lines):
            return codec
        from charset_normalizer import from_bytes

        best = from_bytes(lines, cp_isolation=[*_LEGACY, "big5"]).best()
        if best is not None:
            return best.encoding
    return "cp1252" if _decodes(data, "cp1252") else "latin-1"


def _codec_by_letters(data: bytes) -> str | None:
    shares = {}
    for codecs_of_script, letters, least in _TELLTALES:
        for codec in (codec for codec in codecs_of_script if _decodes(data, codec)):
            text = data.decode(codec)
            foreign = len(text) - len(text.encode("ascii", "ignore"))
            if (share := len(re.findall(letters, text)) / foreign) >= least:
                shares[codec] = share
    return max(shares, key=shares.__getitem__, default=None)


def _decodes(data: bytes, codec: str) -> bool:
    try:
        # A declared codec such as `unicode_escape` can yield halves of surrogate pairs.
        data.decode(codec).encode()
    except (UnicodeError, LookupError):
        return False
    return True
