from shop.money import Money, allocate, format_money


def test_allocate_loses_no_cent():
    assert allocate(Money(100), 3) == [Money(34), Money(33), Money(33)]


def test_format_money_shows_two_decimals():
    assert format_money(Money(1250)) == "12.50 EUR"
