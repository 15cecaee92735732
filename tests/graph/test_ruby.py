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


@pytest.mark.parametrize(
    "code",
    [
        "class Till\n  def cart; return Cart.new if x\n nil; end\n  def f; cart.«total»; end\nend",
        "class Till\n  def self.cart; @cart ||= Cart.new; end\nend\nTill.cart.«total»",
        "class Till\n  attr_reader :cart\n  def initialize; @cart = Cart.new; end\nend\n"
        "Till.new.cart.«total»",
        "class Big < Cart\n  def ‹total›; «super»; end\nend",
        "[Cart.new].each { |cart| cart.«total» }",
        "[Cart.new].select(&:«total»).first.try(:«total»)",
        "Cart.new.tap { |cart| cart.«total» }",
        "def carts; yield Cart.new; end\ncarts { |cart| cart.«total» }",
        "def f(thing)\n  thing.«total» if thing.is_a?(Cart)\nend",
        "class Till\n  delegate :«total», to: :cart\n  def cart; Cart.new; end\nend",
        "class Big < Cart\n  alias_method :sum, :«total»\nend",
        "describe Cart do\n  let(:cart) { described_class.new }\n  it('x') { cart.«total» }\nend",
        "class Widget < Library::Base\n  def f; ‹total›; end\nend",
    ],
)
def test_a_receivers_class_is_inferred(tmp_path, code):
    check_uses(tmp_path, {"cart.rb": "class Cart\n  def $0total; end\nend", "user.rb": code})


def test_an_attribute_is_used_by_reading_writing_and_its_variable(tmp_path):
    files = {
        "cart.rb": "class Cart\n  attr_accessor :a, :$0owner\n  def f; «@owner»; «owner»; end\nend",
        "use.rb": "Cart.new.«owner» = 1\nany.‹owner› = any.‹owner›",
    }
    check_uses(tmp_path, files)


def test_a_class_on_the_way_to_a_constant_is_used(tmp_path):
    files = {"cart.rb": "class $0Cart\n  MAX = 1\nend", "use.rb": "«Cart»::MAX"}
    check_uses(tmp_path, files)


MODELS = {
    "app/models/shop.rb": """
        class Shop < ApplicationRecord
          has_many :categories
          has_one :flagship, class_name: "Category"
          belongs_to :category, polymorphic: true
        end
    """,
    "app/models/category.rb": """
        class Category < ActiveRecord::Base
          scope :open, -> { where(open: true) }
          def $0label; end
        end
    """,
}


@pytest.mark.parametrize(
    ("path", "code"),
    [
        ("a.rb", "Category.where(a: 1).order(:b).first.«label»"),
        ("a.rb", "Shop.find(1).categories.open.each { |each| each.«label» }"),
        ("a.rb", "Shop.find_by_name('a').flagship.«label»"),
        ("a.rb", "Shop.last.category.‹label›"),
        ("a.rb", "Shop.last.categories.new.«label»"),
        ("spec/a_spec.rb", "create(:category).«label»"),
        ("lib/a.rb", "create(:category).‹label›"),
        ("test/a_test.rb", "categories(:one).«label»"),
    ],
)
def test_associations_and_finders_give_models(tmp_path, path, code):
    check_uses(tmp_path, {**MODELS, "test/fixtures/categories.yml": "one:", path: code})


@pytest.mark.parametrize(
    "mixin",
    [
        """
        module Listed
          extend ActiveSupport::Concern
          module ClassMethods; def $0rank; end; end
        end
        class ApplicationRecord; include Listed; end
        """,
        """
        module Listed
          def self.included(base); base.extend ClassMethods; end
          module ClassMethods
            def acts_as_list; send :include, Listed::Ranked; end
          end
          module Ranked; def $0rank; end; end
        end
        ApplicationRecord.send(:include, Listed)
        """,
    ],
)
def test_a_module_is_mixed_in_by_a_hook_or_a_macro(tmp_path, mixin):
    user = "class Item < ApplicationRecord\n  acts_as_list\n  def f; «rank»; end\nend"
    check_uses(tmp_path, {"listed.rb": mixin, "item.rb": user})


def test_helpers_call_each_other_and_see_their_controllers_variables(tmp_path):
    files = {
        **MODELS,
        "app/controllers/shops_controller.rb": """
            class ShopsController < ApplicationController
              def show; @category = Category.find(1); end
            end
        """,
        "app/helpers/base_helper.rb": "module BaseHelper\n  def top; Category.first; end\nend",
        "app/helpers/shops_helper.rb": """
            module ShopsHelper
              def title; @category.«label» + top.«label»; end
            end
        """,
    }
    check_uses(tmp_path, files)


def test_reopening_the_library_leaves_its_finders(tmp_path):
    patch = "module ActiveRecord; end\nmodule Tree; end\nActiveRecord::Base.include Tree"
    check_uses(tmp_path, {**MODELS, "tree.rb": patch, "a.rb": "Category.first.«label»"})
