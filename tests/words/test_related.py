from cardinal.words.related import is_english, other_forms, related
from cardinal.words.terms import stem


def test_related_terms_come_closest_first():
    near = related(stem("photos"))
    assert stem("image") in near
    assert list(near.values()) == sorted(near.values(), reverse=True)
    assert all(0 < closeness <= 1 for closeness in near.values())


def test_a_slip_is_no_word():
    assert is_english(stem("receive"))
    assert not is_english("recieve")
    assert related("recieve") == {}


def test_abbreviations_work_both_ways():
    assert stem("message") in other_forms("msg")
    assert "msg" in other_forms(stem("message"))
