import pytest

from tests.graph.support import check_imports, check_uses

TAX = {
    "Tax.cs": "namespace Shop.Levy { public class Tax { public static int Rate() => 1; } }",
    "TaxOfT.cs": "namespace Shop.Levy;\npublic class Tax<T> {}",
    "Other.cs": "namespace Other { public class Tax {} }",
}


@pytest.mark.parametrize(
    ("code", "imported"),
    [
        ("using Shop.Levy; class A { Tax tax; }", "Tax.cs"),
        ("using Shop.Levy; class A { Tax<int> tax; }", "TaxOfT.cs"),
        ("using T = Shop.Levy.Tax; class A {}", "Tax.cs"),
        ("using static Shop.Levy.Tax; class A {}", "Tax.cs"),
        ("namespace Shop.Levy.Inner { class A : Tax {} }", "Tax.cs"),
        ("namespace Shop;\nclass A { int a = Levy.Tax.Rate(); }", "Tax.cs"),
        ("using Shop.Levy; namespace Other { class A { Tax tax; } }", "Other.cs"),
        ('using Shop.Levy; class A { /* Tax */ string a = "Tax"; }', ""),
        ("using Shop; class A { Tax tax; }", ""),
    ],
)
def test_naming_a_type_imports_its_file(tmp_path, code, imported):
    check_imports(tmp_path, {**TAX, "A.cs": code}, {"A.cs": imported} if imported else {})


@pytest.mark.parametrize(
    "usings",
    [
        {"app/App.csproj": "<Project/>", "app/Usings.cs": "global using Shop.Levy;"},
        {"app/App.csproj": '<ItemGroup><Using Include="Shop.Levy"/></ItemGroup>'},
    ],
)
def test_a_global_using_holds_within_its_project(tmp_path, usings):
    users = dict.fromkeys(("app/deep/A.cs", "tool/A.cs"), "class A { Tax tax; }")
    files = {**TAX, **usings, **users, "tool/Tool.csproj": "<Project/>"}
    check_imports(tmp_path, files, {"app/deep/A.cs": "Tax.cs"})


@pytest.mark.parametrize(
    "code",
    [
        "class A { void F(Cart c) { c.«Total»(); c?.«Total»(); } }",
        "class A { Cart C { get; } void F() { this.C.«Total»(); } }",
        "class A { void F() { var c = new Cart(); c.«Total»(); } }",
        "partial class Cart { void F() { «Total»(); } }",
        "class A : Cart { public override int ‹Total›() => base.«Total»(); }",
        "class A { int Total() => Total(); }",
        "class A { void F() { Each(c => c.‹Total›()); } }",
    ],
)
def test_a_method_is_found_through_its_receiver(tmp_path, code):
    cart = "namespace Shop;\npartial class Cart { public virtual int To$0tal() => 0; }"
    check_uses(tmp_path, {"Cart.cs": cart, "A.cs": f"namespace Shop;\n{code}"})


def test_an_attribute_is_used_without_its_suffix(tmp_path):
    files = {"A.cs": "class Au$0ditAttribute {}", "B.cs": "[«Audit»] class B {}"}
    check_uses(tmp_path, files)
