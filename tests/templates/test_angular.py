from tests.graph.support import Index, check_uses
from tests.templates.support import check_users, users

_COMPONENT = """
    @Component({ selector: "app-list", templateUrl: "./list.html" })
    export class List {
      $0total() {}
    }
    """


def test_a_template_file_uses_its_components_members(tmp_path):
    template = """
        <p [a]="«total»()" (click)="a = 1; «total»($event)" title="é {{ «total» }}" b="total">
        {{ a ? («total» | date: «total» : 1) : this.«total» }}</p>
        <li *ngFor="let total of «total»(); trackBy: f; let n = index">{{ total }}</li>
        <li *ngFor="let a of b; trackBy: «total»; index as n"></li>
        <p *ngIf="«total» | async as total; else none">{{ total }}</p>
        <ng-template let-total>{{ total }}</ng-template>
        @if («total»(); as total) { {{ total }} } @else if («total») { {{ «total» }} }
        @for (total of «total»(); track total; let n = $index) { {{ total }} }
        @switch («total») { @case («total») {} } @defer (on idle; when «total») {}
        @let sum = «total»() + 1; <!-- {{ total }} --> <p (click)="delete.emit(«total»)"></p>
        """
    check_uses(tmp_path, {"src/app/list.ts": _COMPONENT, "src/app/list.html": template})


def test_each_inline_template_belongs_to_its_own_class(tmp_path):
    script = """
        @Component({ template: `<p>ö {{ «total»() }}</p>` })
        export class List { $0total() {} }
        @Component({ template: '<p>{{ total() }}</p>' })
        export class Other { total() {} }
        """
    check_uses(tmp_path, {"list.ts": script})


def test_selectors_pipes_and_inputs_are_followed(tmp_path):
    files = {
        "parts.ts": """
            @Component({ selector: "app-card", template: "" })
            export class Card { @Input() title = ""; }
            @Directive({ selector: "button[appSave]:not([a]), [appKeep]" })
            export class Save {}
            @Pipe({ name: "money" })
            export class Money { transform() {} }
            """,
        "page.ts": '@Component({ templateUrl: "page.component.html" })\nexport class Page {}',
        "page.component.html": """
            <app-card
              [title]="1"></app-card>
            <button appSave>
              {{ 1 | money }}</button>
            """,
    }
    expected = {
        "parts.ts Card": "page.component.html:1",
        "parts.ts Card.title": "page.component.html:2",
        "parts.ts Save": "page.component.html:3",
        "parts.ts Money": "page.component.html:4",
        "parts.ts Money.transform": "page.component.html:4",
        "page.component.html": "page.ts:1",
    }
    check_users(tmp_path, files, expected)


def test_a_template_follows_changes_to_its_component(tmp_path):
    files = {"src/app/list.ts": _COMPONENT, "src/app/list.html": "{{ total() }}"}
    index = Index(tmp_path, files)
    assert users(index.graph(), "src/app/list.ts", "List.total") == ["src/app/list.html:1"]
    unsaved = index.graph({"src/app/list.html": "\n<p>\n{{ total() }}"})
    assert users(unsaved, "src/app/list.ts", "List.total") == ["src/app/list.html:2"]
    moved = index.change({"src/app/list.ts": _COMPONENT.replace("./list", "./other")})
    assert users(moved, "src/app/list.ts", "List.total") == []
