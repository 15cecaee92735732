import pytest

from tests.graph.support import Index, check_uses

CART = """
    export class Cart { tot$0al() {} }
    export class Invoice { total() {} }
"""


def test_a_function_is_reached_by_four_routes(tmp_path):
    files = {
        "kit/package.json": '{"name": "kit", "exports": {"./money": "./dist/money.js"}}',
        "kit/src/money.ts": "export default function for$0mat() {}",
        "kit/src/index.ts": "export { «default» as price } from './money'",
        "kit/src/renamed.ts": "import { «price» as show } from './index'\n«show»()",
        "kit/src/dot.ts": "import * as kit from '.'\nkit.«price»()",
        "kit/src/compiled.ts": "import «f» from './money.js'\n«f»()",
        "app/main.ts": "import «money» from 'kit/money'\n«money»()",
    }
    check_uses(tmp_path, files)
    graph = Index(tmp_path, files).graph()
    users = {path for path in files if path.endswith(".ts")} - {"kit/src/money.ts"}
    assert set(graph.dependents(graph.target("kit/src/money.ts")).files) == users


def test_a_comment_a_string_or_a_shadowing_local_is_not_a_use(tmp_path):
    check_uses(
        tmp_path,
        {
            "tax.ts": "export function ra$0te() {}",
            "cart.tsx": """
                import { «rate» } from './tax'
                // rate()
                const real = [`rate ${«rate»()}`, 'rate', { «rate» }, { rate: 1 }]
                function parameter({ rate }) { return rate() }
                function hoisted() { return rate(); function rate() {} }
                function loose() { if (x) { var rate = 1 } return rate }
                function block() { { const rate = 1; rate } return «rate» }
                for (const rate of []) rate
                try {} catch (rate) { rate }
                const tag = <rate rate={«rate»} />
                interface Shape { rate(rate: number): void }
            """,
        },
    )


def test_barrels_pass_names_on_and_may_form_a_circle(tmp_path):
    check_uses(
        tmp_path,
        {
            "tax.ts": "export const ra$0te = () => 1",
            "inner.ts": "export * from 'react'\nexport * from './outer'\nexport * from './tax'",
            "outer.ts": "export * from './inner'\nexport * as all from './inner'",
            "local.ts": "import { «rate» } from './outer'\nexport { «rate» as vat }",
            "a.ts": "import { all, missing } from './outer'\nall.«rate»()",
            "b.ts": "async function f() { const { «vat» } = await import('./local'); «vat»() }",
            "c.ts": "import('./tax').then(m => m.«rate»())",
        },
    )


@pytest.mark.parametrize(
    "exporter",
    [
        "function ra$0te() {}\nmodule.exports = { «rate» }",
        "function ra$0te() {}\nexports.rate = «rate»",
        "module.exports = { ra$0te() {} }",
        "exports.ra$0te = function () {}",
        "var tax = exports = module.exports = {}\ntax.ra$0te = function () {}",
    ],
)
def test_commonjs(tmp_path, exporter):
    check_uses(
        tmp_path,
        {
            "tax.js": exporter,
            "a.js": "const { «rate»: r } = require('./tax')\n«r»()",
            "b.js": "const tax = require('./again')\ntax.«rate»()",
            "c.js": "function f() { const r = require('./tax').«rate»; «r»() }",
            "again.js": "module.exports = require('./tax')",
        },
    )


def test_a_constructor_function_has_methods(tmp_path):
    check_uses(
        tmp_path,
        {
            "cart.js": """
                function Cart() { this.«total»() }
                Cart.prototype.tot$0al = function () {}
                Cart.prototype.twice = function () { this.«total»() }
                module.exports = Cart
            """,
            "a.js": "const Cart = require('./cart')\nnew Cart().«total»()",
        },
    )


def test_classes_are_used_as_types_bases_and_tags(tmp_path):
    check_uses(
        tmp_path,
        {
            "cart.ts": "export namespace Shop { export class Ca$0rt {}\nnew «Cart»() }",
            "a.tsx": """
                import { Shop } from './cart'
                class A extends Shop.«Cart» implements Shop.«Cart» {}
                const tag = <Shop.«Cart» a="é🛒">{x as Array<Shop.«Cart»>}</Shop.Cart>
            """,
        },
    )


def test_global_declarations_need_no_import(tmp_path):
    files = {
        "env.d.ts": "interface Ca$0rt {}",
        "a.ts": "let c: «Cart»\nfunction f<Cart>(c: Cart) {}",
    }
    check_uses(tmp_path, files)


def test_exports_survive_code_that_does_not_parse(tmp_path):
    broken = "export interface Odd {\n  a(: <\n\nexport function ra$0te() {}\n"
    check_uses(tmp_path, {"tax.ts": broken, "a.ts": "import { «rate» } from './tax'"})


@pytest.mark.parametrize(
    "code",
    [
        "new Cart().«total»(); new Invoice().total()",
        "function f(c: Cart | null, i: Invoice) { c?.«total»(); i.total(); c!['«total»']() }",
        "function f(cs: readonly Cart[]) { for (const c of cs) c.«total»(); cs[0].«total»() }",
        "function f(cs: Array<Cart>) { cs.filter(c => c.«total»()).map(c => c.«total»()) }",
        "const m = new Map<string, Cart>(); m.get('').«total»(); for (const [, c] of m) c.«total»",
        "function f(r: Record<string, Cart>) { r.any.«total»(); Object.values(r)[0].«total»() }",
        "const make = () => ({ c: new Cart() }); const { c } = make(); c.«total»()",
        "declare function load(): Promise<Cart>; async () => (await load()).«total»()",
        "function f({ c }: { c: Cart }, [i, d]: [Invoice, Cart]) { c.«total»; i.total; d.«total» }",
        "type P = { c: Cart }; interface Q extends P {}; function f(q: Q['c']) { q.«total»() }",
        "function each(f: (c: Cart) => void) {}; each(c => c.«total»())",
        "function on(h: { done(c: Cart): void }) {}; on({ done: c => c.«total»() })",
        "interface Fn<T> { (it: T): void }; function f(): Fn<Cart> { return c => c.«total»() }",
        "class Box<T> { it: T }; class B extends Box<Cart> { f() { this.it.«total»() } }",
        "class A { constructor(private c: Cart) {} f = () => this.c.«total»() }",
        "class A { get c() { return new Cart() } }; new A().c.«total»()",
        "class Big extends Cart { ‹total›() { super.«total»() } }; new Big().total()",
        "function f<T extends Cart>(c: T, x) { c.«total»(); (x as Cart).«total»() }",
        "function f(x: unknown) { if (x instanceof Cart) x.«total»() }",
        "declare function isCart(x): x is Cart; function f(x) { isCart(x) && x.«total»() }",
        "function f(this: Cart) { this.«total»() }",
        "function f(x, s: string) { x.‹total›(); s.total(); window.total() }",
        "function f(x, end) { x[‹`to${end}`›] }",
        "type A = B; type B = A; function f(a: A) { a.‹total›() }",
    ],
)
def test_a_method_is_found_through_its_receiver(tmp_path, code):
    imports = "import { Cart, Invoice } from './cart'\n"
    check_uses(tmp_path, {"cart.ts": CART, "use.ts": imports + code})


def test_jsdoc_types_values_without_being_a_use(tmp_path):
    check_uses(
        tmp_path,
        {
            "cart.js": CART,
            "a.js": """
                /** @typedef {import('./cart').Cart} Basket */
                /**
                 * Calls total.
                 * @param {Basket[]} all
                 * @returns {?Basket}
                 */
                function first(all) { all[0].«total»() }
                first().«total»()
            """,
        },
    )


def test_a_module_calls_its_own_exports(tmp_path):
    code = """
        exports.$0total = () => 0;
        exports.twice = () => exports.«total»() + module.exports.«total»();
        function other(exports) { exports.total(); }
    """
    check_uses(tmp_path, {"a.js": code})


def test_a_factory_returns_an_object_to_which_it_assigned_methods(tmp_path):
    files = {
        "a.js": """
            exports.makeCart = () => {
              const cart = {};
              cart.clear = function () { cart.«add»(); };
              cart.$0add = function () {};
              return cart;
            };
        """,
        "b.js": 'require("./a").makeCart().«add»();',
    }
    check_uses(tmp_path, files)
