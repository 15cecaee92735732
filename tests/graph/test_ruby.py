import pytest

from tests.graph.support import check_imports, check_uses


@pytest.mark.parametrize(
    ("statement", "imported"),
    [
        ("require 'shop/tax'", "lib/shop/tax.rb"),
        ('require_relative "tax"', "lib/shop/tax.rb"),
        ("autoload :Tax, 'shop/tax.rb'", "lib/shop/tax.rb"),
        ("require File.expand_path('../tax', __FILE__)", "lib/shop/tax.rb"),
        ("require 'tax'", ""),
        ("# require 'shop/tax'", ""),
        ("puts \"require 'shop/tax'\"", ""),
    ],
)
def test_each_form_of_require(tmp_path, statement, imported):
    files = {"lib/shop/tax.rb": "", "lib/shop/cart.rb": statement}
    check_imports(tmp_path, files, {"lib/shop/cart.rb": imported} if imported else {})


def test_a_constant_is_found_through_the_nesting_without_a_require(tmp_path):
    files = {
        "app/shop/cart.rb": "module Shop\n  class Ca$0rt\n  end\nend",
        "app/shop/big.rb": "module Shop\n  class Big < «Cart»\n  end\nend",
        "app/main.rb": "Shop::«Cart».new # Cart\nputs 'Cart', Cart",
        "app/other.rb": "module Other\n  class Cart; end\n  Cart.new\n  ::Shop::«Cart»\nend",
    }
    check_uses(tmp_path, files)


@pytest.mark.parametrize(
    "code",
    [
        "cart = Cart.new\ncart.«total»",
        "class Order\n  def initialize; @cart = Cart.new; end\n  def f; @cart.«total»; end\nend",
        "class Cart\n  def f; «total»; end\nend",
        "class Order\n  include Sums\n  def f; «total»; end\nend",
        "class Cart\n  def f(total); total; end\nend",
        "def f(thing); thing.‹total›; end",
    ],
)
def test_a_method_is_found_through_its_receiver(tmp_path, code):
    files = {
        "sums.rb": "module Sums\n  def to$0tal; end\nend",
        "cart.rb": "class Cart\n  include Sums\nend",
        "user.rb": code,
    }
    check_uses(tmp_path, files)
