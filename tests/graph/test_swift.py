import pytest

from tests.graph.support import Index, check_uses


def test_a_type_is_seen_in_its_target_and_where_that_is_imported(tmp_path):
    files = {
        "Package.swift": 'let p = Package(targets: [.target(name: "Tax", path: "Levy")])',
        "Levy/Rate.swift": "public struct Ra$0te {}",
        "Levy/Deep/Table.swift": "func top<T: «Rate»>() -> [«Rate»] {}",
        "Sources/Cart/A.swift": "import Tax\nlet a = «Rate»(), b: Tax.«Rate»? = nil",
        "Sources/Cart/B.swift": "import Other\nlet c = Rate()",
        "Sources/Shop/Exports.swift": "@_exported import Tax",
        "Sources/Till/A.swift": "import Tax\nstruct Rate {}",
        "Sources/Till/B.swift": "import Tax\nlet d = Rate()",
        "App/Main.swift": "import Shop\nextension «Rate» {}",
    }
    check_uses(tmp_path, files)


def test_an_internal_name_needs_a_testable_import(tmp_path):
    files = {
        "Package.swift": "",
        "Sources/Tax/Text.swift": "struct Te$0xt {}",
        "Sources/Cart/A.swift": "import SwiftUI\nimport Tax\nlet a = Text()",
        "Tests/TaxTests/A.swift": "@testable import Tax\nlet a = «Text»()",
    }
    check_uses(tmp_path, files)


@pytest.mark.parametrize(
    "body",
    [
        "func f(for cart: Cart?) { cart?.«total»() }",
        "func f() async { let c = try await load(); print(1 + c.«total»()) }",
        "func f(c: Cart?) { guard let c else { return }; c.«total»() }",
        "func f(o: Any) { if let c = o as? Cart, c.«total»() > 1 {} }",
        "func f(cs: [Cart]) { for c in cs { c.«total»() }; cs[0].«total»(); cs.first?.«total»() }",
        "func f(cs: [Cart]) { cs.filter { c in c.«total»() } }",
        "class Big: Cart { func f() { «total»(); super.«total»() } }",
        "extension Cart { var twice: Int { 2 * «total»() } }",
        "typealias Basket = Cart\nlet a = Basket.init().«total»()",
        "struct V: View { @Environment(Cart.self) var cart; var n: Int { cart.«total»() } }",
        "func f<T>(b: Binding<Cart>, t: T) { b.wrappedValue.‹total›(); t.‹total›() }",
        "struct Bill { func total() { total() } }",
    ],
)
def test_a_method_of_an_extension_is_found_through_its_receiver(tmp_path, body):
    files = {
        "App/Cart.swift": "class Cart {}\nfunc load() async throws -> Cart {}",
        "App/Cart+Total.swift": "extension Cart { func to$0tal() -> Int { 1 } }",
        "App/Use.swift": body,
    }
    check_uses(tmp_path, files)


def test_an_extension_of_a_librarys_type(tmp_path):
    files = {
        "A.swift": "extension View { func bo$0xed() -> some View { self } }",
        "B.swift": """
            struct Row: View { var body: some View { «boxed»() } }
            let a = Row().«boxed»(), b = Text("a").‹boxed›()
        """,
        "C.swift": "private extension View { func boxed() {} }",
    }
    check_uses(tmp_path, files)


def test_a_closures_first_argument_is_an_item_of_the_array(tmp_path):
    # Taking the cursor out of `$$00` leaves `$0`.
    files = {"A.swift": "class C { func f() {} }\nfunc g(cs: [C]) { cs.map { $$00.f() } }"}
    graph = Index(tmp_path, files).graph()
    assert [use.certain for use in graph.uses(graph.target("A.swift", "C.f"))] == [True]


@pytest.mark.parametrize(
    ("declaration", "extension"),
    [
        ("struct Cart { func pr$0ice() {} }", "extension Cart: Priced {}"),
        ("struct Cart: Priced {}", "extension Cart { func pr$0ice() {} }"),
        ("", "extension String: Priced { func pr$0ice() {} }"),
    ],
)
def test_a_protocol_reaches_types_that_conform_in_any_file(tmp_path, declaration, extension):
    files = {
        "Priced.swift": "protocol Priced { func price() }\nfunc f(p: any Priced) { p.‹price›() }",
        "Cart.swift": declaration,
        "More.swift": extension,
    }
    check_uses(tmp_path, files)


def test_a_case_is_certain_where_its_type_is_known(tmp_path):
    files = {
        "Size.swift": "enum Size { case small, la$0rge(Int) }",
        "Use.swift": """
            func f(s: Size) {
                switch s { case .«large»(let n): g(n); default: break }
                if case let .«large»(large) = s { g(large) }
                g(Size.«large»(1), .‹large›(2))
            }
        """,
    }
    check_uses(tmp_path, files)


def test_xctest_and_swift_testing_are_both_listed(tmp_path):
    files = {
        "App/Rate.swift": "func rate() {}",
        "Tests/CartTests.swift": "class CartTests: XCTestCase { func testA() { rate() } }",
        "Tests/Levies.swift": "struct Levies { @Test func adds() { #expect(rate() == 1) } }",
        "Tests/Stubs.swift": "func stub() { rate() }",
    }
    graph = Index(tmp_path, files).graph()
    found = graph.tests([graph.target("App/Rate.swift", "rate")])
    assert {test.path for test in found.tests} == {"Tests/CartTests.swift", "Tests/Levies.swift"}
