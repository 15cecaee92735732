"""Each language's sample says, in `=>` comments, what must be defined on each line."""

SAMPLES = {
    "a.py": """
        import os
        LIMIT = 3  # => constant LIMIT
        LIMIT = 4
        _HIDDEN = 1  # => constant _HIDDEN (private)
        _cache = {}
        router = Router()  # => variable router
        type Id = int  # => type Id
        try:
            def fast(): ...  # => function fast
        except ImportError:
            pass
        class Cart(Base):  # => class Cart
            size = 0
            @property
            async def total(self):  # => method Cart.total
                local = 1
                for item in self:
                    def price(): ...  # => function Cart.total.price (private)
            def _log(self): ...  # => method Cart._log (private)
            def __len__(self): ...  # => method Cart.__len__
        if __name__ == "__main__":
            arguments = parse()
        """,
    "a.js": """
        const fs = require("fs");
        const add = (a, b) => a + b; // => function add
        function hidden() { // => function hidden (private)
          const local = 1;
          const step = () => local; // => function hidden.step (private)
          items.map((item) => item);
        }
        function Queue() {} // => function Queue
        Queue.prototype.push = function () {}; // => method Queue.push
        exports.run = async function () {}; // => function run
        module.exports.LIMIT = 3; // => constant LIMIT
        const api = { // => constant api (private)
          get() {}, // => method api.get (private)
          nested: { put: () => {} }, // => method api.nested.put (private)
        };
        module.exports = {
          add, Queue,
          create(context) {}, // => function create
        };
        """,
    "a.ts": """
        import { x } from "./x";
        export const store = createStore(); // => constant store
        export let count = 0; // => variable count
        export interface Shape { // => interface Shape
          area(): number; // => method Shape.area
        }
        type Id = string; // => type Id
        export type { Id };
        export enum Color { Red } // => enum Color
        export namespace Geometry { // => module Geometry
          export function dot() {} // => function Geometry.dot
          function helper() {} // => function Geometry.helper (private)
        }
        export declare function external(): void; // => function external
        @Component({})
        export abstract class View { // => class View
          size = 1;
          onClick = () => {}; // => method View.onClick
          private draw() {} // => method View.draw (private)
          #secret() {} // => method View.#secret (private)
          abstract render(): void; // => method View.render
        }
        export default async function () {} // => function default
        """,
    "a.tsx": """
        export const Button = ({ label }: Props) => <b>{label}</b>; // => function Button
        const Panel = memo(() => <div />); // => constant Panel
        export default connect(Panel); // => constant default
        """,
    "a.test.js": """
        describe("cart", () => { // => test describe cart (private)
          it.each([1])("adds", () => {}); // => test describe cart.it adds (private)
        });
        """,
    "a.go": """
        package shop
        const (
            Small = iota // => constant Small
            large // => constant large (private)
        )
        var ErrEmpty = errors.New("empty") // => variable ErrEmpty
        var _ Reader = (*Cart)(nil)
        type Cart[T any] struct{ items []T } // => struct Cart
        type Reader interface { // => interface Reader
            Read() error // => method Reader.Read
        }
        type ID = int // => type ID
        func (c *Cart[T]) Total() int { return 0 } // => method Cart.Total
        func helper() {} // => function helper (private)
        """,
    "a.rs": """
        mod other;
        pub const LIMIT: u8 = 1; // => constant LIMIT
        pub struct Cart<T>(T); // => struct Cart
        impl<T> Cart<T> {
            pub fn total(&self) { // => method Cart.total
                fn step() {} // => function Cart.total.step (private)
            }
            fn log(&self) {} // => method Cart.log (private)
        }
        impl<T> fmt::Debug for &Cart<T> {
            fn fmt(&self) {} // => method Cart.fmt
        }
        pub trait Price { // => trait Price
            fn price(&self); // => method Price.price
        }
        macro_rules! twice { () => {} } // => macro twice
        cfg_feature! {
            #[inline]
            pub fn spawn() {} // => function spawn
        }
        mod tests { // => module tests (private)
            fn adds() {} // => function tests.adds (private)
        }
        """,
    "A.java": """
        package shop;
        @Entity
        public class Cart { // => class Cart
            public static final int LIMIT = 3; // => constant Cart.LIMIT
            private static final long serialVersionUID = 1L;
            int size;
            Cart() {} // => method Cart.Cart
            private void sort() { // => method Cart.sort (private)
                run(new Runnable() {
                    public void run() {} // => method Cart.sort.run (private)
                });
            }
            record Line(int count) {} // => class Cart.Line
            enum State { // => enum Cart.State
                OPEN;
                boolean isOpen() { return true; } // => method Cart.State.isOpen
            }
        }
        """,
    "a.c": """
        #include <stdio.h>
        #define LIMIT 3 /* items */ // => constant LIMIT (private)
        #define MIN(a, b) ((a) < (b) ? (a) : (b)) // => macro MIN (private)
        static int later(void);
        typedef struct { int size; } cart; // => struct cart
        typedef void (*callback)(int); // => type callback
        static const char *const names[] = {"a"}; // => constant names (private)
        static int later(void) { return 0; } // => function later (private)
        LIB_EXTERN char *WINAPI copy(char *text UNUSED_PARAM) { return text; } // => function copy
        #ifdef WIDE
        int open_file(wchar_t *name) { // => function open_file
        #else
        int open_file(char *name) {
        #endif
          switch (name[0]) { case KIND_FILE: return 1; }
        }
        #if 0
        int dead(void) { it's not code }
        #elif defined(FAST)
        int hash(void) { return 1; } // => function hash
        #else
        int hash(void) { return 2; } // => function hash
        #endif
        """,
    "a.h": """
        #ifndef A_H
        #define A_H
        LIB_BEGIN_NAMESPACE
        namespace shop {
        template <typename T, LIB_ENABLE_IF(!is_const<T>::value)>
        class LIB_API Cart final : public Base { // => class Cart
          void log(); // => method Cart.log (private)
         public:
          LIB_CONSTEXPR Cart(); // => method Cart.Cart
          ~Cart(); // => method Cart.~Cart
          LIB_MUST_USE const T& at(int i) const LIB_LOCKS(mutex_); // => method Cart.at
          explicit operator bool() const { return true; } // => method Cart.operator bool
          int size_ LIB_GUARDED_BY(mutex_);
          int (*hook)(int);
        };
        class LIB_API Later;
        using Id = int; // => type Id
        bool operator==(Id a, Id b); // => function operator==
        }
        LIB_END_NAMESPACE
        #endif
        """,
    "a.cc": """
        DEFINE_FLAG(int, port, 80, "");
        namespace {
        int helper() { return 0; } // => function helper (private)
        }
        template <class T>
        int* shop::Cart<T>::at(int i) const { // => method Cart.at
          struct Local {}; // => struct Cart.at.Local (private)
        }
        Cart::Cart() : size_(0) {} // => method Cart.Cart
        TEST(Cart, Adds) {} // => test TEST Cart Adds (private)
        """,
    "a.cs": """
        namespace Shop.Orders;
        [Serializable]
        public class Cart { // => class Cart
            public const int Limit = 3; // => constant Cart.Limit
            public int Size { get; set; }
            public int Total => 1; // => method Cart.Total
        #if FAST
            void Sort() { // => method Cart.Sort (private)
                int Step(int a) => a; // => function Cart.Sort.Step (private)
            }
        #endif
            public static Cart operator +(Cart a, Cart b) => a; // => method Cart.operator +
        }
        interface IPrice { // => interface IPrice
            int Price(); // => method IPrice.Price
        }
        """,
    "a.rb": """
        require "set"
        module Shop::Orders # => module Shop.Orders
          LIMIT = 3 # => constant Shop.Orders.LIMIT
          Line = Struct.new(:count) # => class Shop.Orders.Line
          class Cart < Base # => class Shop.Orders.Cart
            class << self
              def build; end # => method Shop.Orders.Cart.build
            end
            def self.empty = new # => method Shop.Orders.Cart.empty
            private def sort; end # => method Shop.Orders.Cart.sort (private)
            def full?; end # => method Shop.Orders.Cart.full?
            private
            def log; end # => method Shop.Orders.Cart.log (private)
          end
        end
        RSpec.describe Cart do # => test describe Cart (private)
          it "adds" do # => test describe Cart.it adds (private)
          end
        end
        """,
    "a.php": """
        <?php
        namespace Shop;
        define('DEBUG', true); // => constant DEBUG
        #[Entity]
        final class Cart { // => class Cart
            const LIMIT = 3; // => constant Cart.LIMIT
            public function total() { return fn () => 1; } // => method Cart.total
            private static function log() {} // => method Cart.log (private)
        }
        trait Priced {} // => trait Priced
        if (! function_exists('cart')) {
            function cart() {} // => function cart
        }
        """,
    "a.kt": """
        package shop
        const val LIMIT = 3 // => constant LIMIT
        data class Cart(val size: Int) { // => class Cart
          val total: Int // => method Cart.total
            get() = 1
          private fun log() {} // => method Cart.log (private)
          companion object {
            fun empty() = Cart(0) // => method Cart.empty
          }
        }
        interface Price // => interface Price
        enum class State { OPEN } // => enum State
        object Registry // => class Registry
        typealias Id = Int // => type Id
        fun <T> List<T>.second() = this[1] // => function second
        """,
    "a.swift": """
        let limit = 3 // => constant limit
        public struct Cart { // => struct Cart
          var size = 0
          var total: Int { 1 } // => method Cart.total
          init() {} // => method Cart.init
          private func log() {} // => method Cart.log (private)
        }
        extension Cart: Price {
          func price() -> Int { 1 } // => method Cart.price
        }
        protocol Price { // => interface Price
          func price() -> Int // => method Price.price
        }
        """,
    "a.dart": """
        import 'package:shop/tax.dart';
        const limit = 3;  // => constant limit
        List<int> _cache = [];  // => variable _cache (private)
        typedef Price = int Function(Cart cart);  // => type Price
        @immutable
        class Cart extends Base {  // => class Cart
          static const most = 9;  // => constant Cart.most
          final int size;
          const Cart(this.size);  // => method Cart.Cart
          factory Cart.empty() => Cart(0);  // => method Cart.empty
          int get total => 1;  // => method Cart.total
          bool operator ==(Object other) => true;  // => method Cart.operator ==
          void _log() {}  // => method Cart._log (private)
        }
        mixin Priced {}  // => trait Priced
        enum Size { small }  // => enum Size
        extension Loud on String {  // => type Loud
          String shout() => this;  // => method Loud.shout
        }
        void main() {  // => function main
          testWidgets('adds', (tester) async {});  // => test main.testWidgets adds (private)
        }
        """,
    "a.scala": """
        package shop
        import tax.Rate
        @deprecated
        case class Cart(size: Int) extends Base {  // => class Cart
          val items = List()
          private def total: Int = {  // => method Cart.total (private)
            def price(a: Int) = a  // => function Cart.total.price (private)
            1
          }
        }
        object Cart:  // => class Cart
          final val Limit = 3  // => constant Cart.Limit
          extension (cart: Cart) def +(other: Cart) = cart  // => method Cart.+
        trait Priced  // => trait Priced
        given Ordering[Cart] = bySize  // => constant given Ordering[Cart]
        enum Size { case Small }  // => enum Size
        class CartSpec extends Spec {  // => class CartSpec
          test("adds") {}  // => test CartSpec.test adds (private)
          it should "empty" in {}  // => test CartSpec.test empty (private)
        }
        """,
    "a.ex": """
        defmodule Shop.Cart do  # => module Shop.Cart
          alias Shop.Tax
          @limit 3  # => constant Shop.Cart.limit (private)
          @type t :: map  # => type Shop.Cart.t
          @callback price(t) :: integer  # => function Shop.Cart.price
          @spec total(t) :: integer
          def total([]), do: 0  # => function Shop.Cart.total
          def total(items) when is_list(items), do: 1
          if Tax.enabled?() do
            defp tax, do: 1  # => function Shop.Cart.tax (private)
          else
            defmacro a <> b, do: 1  # => macro Shop.Cart.<>
          end
          describe "total" do  # => test Shop.Cart.describe total (private)
            test "adds", %{a: a} do  # => test Shop.Cart.describe total.test adds (private)
            end
          end
        end
        defimpl Priced, for: Cart do  # => module Priced.Cart
        end
        """,
    "a.lua": """
        local tax = require("tax")
        local Cart = {  -- => variable Cart (private)
          size = 0,
          new = function() end,  -- => function Cart.new
        }
        LIMIT = 3  -- => constant LIMIT
        local function log() end  -- => function log (private)
        function Cart:total()  -- => method Cart.total
          local sum = 0
          local price = function() end  -- => function Cart.total.price (private)
        end
        Cart.lines.clear = function() end  -- => function Cart.lines.clear
        it("adds", function() end)  -- => test it adds (private)
        return { open = function() end }  -- => function open
        """,
    "a.sh": """
        export ROOT=/srv # => constant ROOT
        count=0
        deploy() { :; } # => function deploy
        if true; then
          function _log { :; } # => function _log (private)
        fi
        """,
    "a.sql": """
        CREATE TABLE IF NOT EXISTS shop."cart lines" (id int); -- => table cart lines
        /*
        CREATE TABLE dropped (id int);
        */
        create or replace materialized view totals as select 1; -- => table totals
        CREATE PROCEDURE [dbo].[Restock] @id INT AS -- => function Restock
        BEGIN SELECT 1; END
        """,
    "a.vue": """
        <template><p>é function fake() {}</p></template>
        <!-- <script>function commented() {}</script> -->
        <script type="application/json">{"a": 1}</script>
        <script setup lang="ts" generic="T extends Map<string, T>">
        function save(item: T): void {} // => function save
        </script>
        """,
    "a.svelte": """
        <script context="module">
        export function load() {} // => function load
        </script>
        <script>
        let count = 0; // => variable count (private)
        </script>
        """,
    "a.astro": """
        ---
        interface Props { title: string } // => interface Props
        ---
        <h1>function fake() {}</h1>
        <script>
        function toggle() {} // => function toggle
        </script>
        """,
}
