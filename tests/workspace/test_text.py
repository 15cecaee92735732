import codecs

import pytest

from cardinal.workspace.screening import Skip, read_source, screen
from cardinal.workspace.text import decode
from tests.support import PRIVATE_KEY, write_files

WESTERN = 'def café():\n    """Prépare un café à 2 €, s’il vous plaît."""\n'
RUSSIAN = "# Возвращает сумму заказа вместе с налогом и доставкой\ndef total(): ...\n"
JAPANESE = "# 注文の合計金額を税込みで計算して返します\ndef total(): ...\n"


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("text", "codec", "mark"),
    [
        (WESTERN, "utf-8", b""),
        (WESTERN, "utf-8", codecs.BOM_UTF8),
        (WESTERN, "utf-16-le", codecs.BOM_UTF16_LE),
        (WESTERN, "utf-16-be", codecs.BOM_UTF16_BE),
        (WESTERN, "utf-16-le", b""),
        (WESTERN, "utf-32-le", codecs.BOM_UTF32_LE),
        (WESTERN, "cp1252", b""),
        (RUSSIAN, "cp1251", b""),
        (RUSSIAN, "koi8_r", b""),
        (JAPANESE, "cp932", b""),
        (JAPANESE, "euc_jp", b""),
        ("# Επιστρέφει το σύνολο της παραγγελίας\n", "cp1253", b""),
        ("# 计算订单的总金额,包括税费和运费,然后返回给调用者\n", "gb18030", b""),
        ("# 주문의 합계 금액을 세금과 함께 계산하여 반환합니다\n", "cp949", b""),
        ("# coding: iso-8859-2\nłódź = 1\n", "iso-8859-2", b""),
    ],
    ids=lambda value: value if isinstance(value, str) and value.isascii() else "",
)
def test_any_usual_saving_gives_the_same_text(text, codec, mark, newline):
    assert decode(mark + text.replace("\n", newline).encode(codec)) == text


def test_a_stray_byte_does_not_spoil_the_rest():
    assert decode(WESTERN.encode() + b"# \xe9\n") == WESTERN + "# \ufffd\n"


@pytest.mark.parametrize(
    ("path", "content", "reason"),
    [
        ("app.js", "var a=1;" * 100_000, "minified"),
        ("app.js", "var a=1;" * 250_000, "oversized"),
        ("lib.min.js", "", "minified"),
        ("blob.py", b"\0\1\2\3" * 50, "binary"),
        (".env.production", "KEY=1", "secret"),
        ("deploy/notes.txt", PRIVATE_KEY, "secret"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_a_skipped_file_has_its_reason(tmp_path, path, content, reason):
    with pytest.raises(Skip, match=f"^{reason}"):
        read_source(write_files(tmp_path, {path: content}), path, 1_500_000)


@pytest.mark.parametrize("path", ["secret_store.py", ".env.example", "env.py", "keys.md"])
def test_files_about_secrets_are_read(tmp_path, path):
    text = 'HEADER = "-----BEGIN RSA PRIVATE KEY-----"\n'
    assert read_source(write_files(tmp_path, {path: text}), path) == text


def test_a_key_inside_code_is_blanked_in_place():
    text = f'def sign(): ...\nKEY = """{PRIVATE_KEY}"""\ndef verify(): ...\n'
    screened = screen("sign.py", text)
    assert "Zebra" not in screened
    assert screened.index("def verify") == text.index("def verify")
