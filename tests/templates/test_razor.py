from tests.graph.support import check_uses
from tests.templates.support import check_users

_ORDER = "namespace Shop.Models;\npublic class Order { public int $0Total { get; set; } }"


def test_a_view_uses_csharp_at_its_exact_place(tmp_path):
    files = {
        "Models/Order.cs": _ORDER,
        "Views/_ViewImports.cshtml": "@using Shop.Models\n@inject Order Latest",
        "Views/Cart/Show.cshtml": """
            @model Order
            @inject Order Other
            é @Model.«Total». a@Model.Total @@Model.Total @* @Model.Total *@ @(Other.«Total» + 1)
            <a href="@Url.To("a", Latest.«Total»)" asp-for="«Total»">Model.Total</a>
            @{ Order[] all = []; <p>it's @Model.«Total»</p> }
            @foreach (var each in all) {
                if (each.«Total» < 1) { <text>{ @each.«Total»</text> }
                @:each.Total @each.«Total»
                <br> var n = each.«Total»;
            }
            @if (a) { <p>}</p> } else if (Model.«Total» > 1) { @Model.«Total» } Model.Total
            <script>if (a <b) f(@Model.«Total»)</script>
            """,
    }
    check_uses(tmp_path, files)


def test_a_components_members_are_definitions(tmp_path):
    page = """
        <button @onclick="«Save»" title="Save">é @«Save»()</button>
        <Dialog OnClose="«Save»" Title="Save" />
        @code {
            RenderFragment row = @<p>@«Save»()</p>;
            void $0Save() {}
        }
        """
    behind = "namespace Shop;\npartial class Page { void Load() { «Save»(); } }"
    check_uses(tmp_path, {"Page.razor": page, "Page.razor.cs": behind})


def test_components_find_their_code_behind_and_one_another(tmp_path):
    files = {
        "Shop/Shop.csproj": "<Project />",
        "Shop/Tools.cs": "namespace Shop;\nstatic class Tools { public static int Tax; }",
        "Shop/_Imports.razor": "@using Shop.Parts",
        "Shop/Parts/Card.razor": "@code { [Parameter] public string Title { get; set; } }",
        "Shop/Old/Card.razor": "<p></p>",
        "Shop/Pages/Cart.razor.cs": "namespace Shop.Pages;\npartial class Cart { void Pay() {} }",
        "Shop/Pages/Cart.razor": '<Card\n Title="a" />\n<a @onclick="Pay">\n@Tools.Tax</a>',
    }
    cart = "Shop/Pages/Cart.razor"
    expected = {
        "Shop/Parts/Card.razor Card": f"{cart}:1",
        "Shop/Old/Card.razor Card": "",
        "Shop/Parts/Card.razor Card.Title": f"{cart}:2",
        "Shop/Pages/Cart.razor.cs Cart.Pay": f"{cart}:3",
        "Shop/Tools.cs Tools.Tax": f"{cart}:4",
    }
    check_users(tmp_path, files, expected)


def test_actions_and_views_reach_what_they_render(tmp_path):
    names = "Cart/Edit Shared/_Layout Cart/_Row Shared/_Menu Shared/Components/Basket/Default"
    files = {f"Views/{name}.cshtml": "<p></p>" for name in names.split()}
    files["Cart.cs"] = """
        class CartController {
            IActionResult Show() { return View(model); }
            IActionResult Save() { return View("Edit", model); }
        }
        class BasketViewComponent { object Invoke() { return View(); } }
        """
    files["Views/Cart/Show.cshtml"] = """
        @{ Layout = "_Layout"; }
        <partial name="_Row" />
        @await Html.PartialAsync("~/Views/Shared/_Menu.cshtml")
        <vc:basket />
        """
    files["Areas/Shop/Pages/_Layout.cshtml"] = files["Pages/_Row.cshtml"] = "<p></p>"
    files["Pages/Index.cshtml"] = "@page"
    files["Pages/Index.cshtml.cs"] = "class IndexModel : PageModel {\n void OnGet() {} }"
    expected = {
        "Views/Cart/Show.cshtml": "Cart.cs:2",
        "Views/Cart/Edit.cshtml": "Cart.cs:3",
        "Views/Shared/Components/Basket/Default.cshtml": "Cart.cs:5",
        "Views/Shared/_Layout.cshtml": "Views/Cart/Show.cshtml:1",
        "Views/Cart/_Row.cshtml": "Views/Cart/Show.cshtml:2",
        "Views/Shared/_Menu.cshtml": "Views/Cart/Show.cshtml:3",
        "Cart.cs BasketViewComponent": "Views/Cart/Show.cshtml:4",
        "Pages/Index.cshtml": "Pages/Index.cshtml.cs:1 Pages/Index.cshtml.cs:2",
    }
    check_users(tmp_path, files, expected)
