import pytest

from cardinal.words.terms import joined_of, spellings_by_line, terms_of, words_of


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("parseHTTPReply", "parse http reply"),
        ("__max_retry-count", "max retry count"),
        ("userIDs URLs", "user ids urls"),
        ("sha256sum", "sha 256 sum"),
        ("größeÄndern", "grosse andern"),
        ("получитьДанные", "получить данные"),
        ("ｆｕｌｌwidth", "fullwidth"),
        ("get用户名", "get 用户 户名"),
        ("a" * 81, ""),
    ],
)
def test_words(text, words):
    assert words_of(text) == words.split()


def test_terms_are_stems_and_compounds_keep_their_whole_form():
    assert terms_of("retrying connections") == terms_of("retry connection")
    assert joined_of("WebSocket web_socket plain") == terms_of("websocket websocket")


def test_only_a_line_feed_ends_a_line():
    assert spellings_by_line("a\fb\u2028c\n\nfooBar") == [["a", "b", "c"], [], ["fooBar"]]
