"""Fields, properties and enum members as targets."""

import pytest

from cardinal.analysis.source import FileText, analyse
from tests.graph.support import Index, assert_uses, check_uses

CASES = {
    "python dataclass": {
        "models.py": """
            class User:
                $0attempts: int = 0
                limit = «attempts» + 3
                def reset(self):
                    self.«attempts» = 0
            class Job:
                attempts = 0
        """,
        "login.py": """
            from dataclasses import replace
            from models import Job, User
            def fail(user: User, job: Job, other):
                user.«attempts» += job.attempts + other.‹attempts›
                print(attempts=1)
                Job(attempts=2)
                return replace(User(«attempts»=1), «attempts»=2)
        """,
    },
    "python attribute that methods assign": {
        "a.py": """
            class Base:
                def clear(self):
                    'self.size = 1'
                    self.«size» = 0
                def __init__(self):
                    self.name, self.$0size = "", 0
            class Sub(Base):
                def grow(self):
                    self.«size» = self.«size» + 1
            Sub().«size»
        """,
    },
    "python attribute that a subclass sets": {
        "a.py": """
            class View:
                template = None
                def render(self):
                    return self.‹template›
            class Home(View):
                $0template = "home"
            Home.«template»
        """,
    },
    "django model": {
        "shop/models.py": """
            from django.db import models
            class Order(models.Model):
                buyer = models.ForeignKey("Buyer")
            class Buyer(models.Model):
                $0email = models.EmailField()
        """,
        "shop/views.py": """
            from django.shortcuts import get_object_or_404
            from shop.models import Buyer, Order
            Order.objects.filter(buyer__«email»__endswith="x").first().buyer.«email»
            buyer, _ = Buyer.objects.get_or_create(«email»="a")
            buyer.«email», get_object_or_404(Buyer, pk=1).«email»
            [each.«email» for each in Buyer.objects.all()]
        """,
    },
    "typescript parameter property": {
        "a.ts": """
            export class Cart {
              constructor(private readonly $0total: number, plain: number) {}
              show(other: any) { return this.«total» + other.‹total›; }
            }
        """,
    },
    "typescript interface": {
        "a.ts": "export interface Props { $0title: string }",
        "b.tsx": """
            import { Props } from "./a";
            function Card({ «title» }: Props) { return title; }
            const all: Props[] = [{ «title»: "a" }];
            const loose = { title: 1 };
            class Page implements Props { ‹title› = "" }
            <Card «title»="x" />;
        """,
    },
    "typescript object type": {
        "a.ts": """
            type Row = { id: number } & { $0label: string };
            function show(row: Row, label: string): Row { row.«label»; return { «label» }; }
        """,
    },
    "typescript enum": {
        "a.ts": "export enum Color { Red, $0Green = 2 }",
        "b.ts": 'import { Color } from "./a"; Color.Red; Color.«Green»;',
    },
    "javascript attribute": {
        "a.js": """
            class Cart {
              constructor() { this.$0items = []; }
              add(item) { this.«items».push(item); }
            }
        """,
    },
    "go": {
        "go.mod": "module shop",
        "a.go": "package shop\ntype Cart struct { Owner, $0Total int }\ntype Big struct{ Cart }",
        "b.go": """
            package shop
            func f(big Big, Total int) {
                _ = []Cart{{«Total»: Total}}
                _ = map[int]*Cart{Total: {«Total»: 1}}
                _ = &Cart{«Total»: big.«Total»}
            }
        """,
    },
    "java field beside a method": {
        "Cart.java": """
            class Cart {
                private int $0total;
                int total() { return «total» + this.«total»; }
                void f(Cart c) { c.total(); run(x -> x.‹total› + x.total()); }
            }
        """,
    },
    "java method beside an inherited field": {
        "Cart.java": """
            class Base { int $0size() { return 0; } }
            class Cart extends Base { int size; int f() { return size + «size»(); } }
        """,
    },
    "java enum": {
        "p/Color.java": "package p; public enum Color { $0RED, GREEN }",
        "q/Use.java": """
            package q;
            import p.Color;
            class Use { void f(Color c) { switch (c) { case «RED»: g(Color.«RED»); } } }
        """,
    },
    "java record": {
        "A.java": """
            record Line(Item $0item) {}
            class A { void f(Line line) { line.«item»(); } }
        """,
    },
    "lombok": {
        "User.java": "import lombok.Data; @Data class User { private String $0name; }",
        "A.java": "class A { void f(User u) { u.«setName»(u.«getName»()); } }",
    },
    "kotlin": {
        "User.kt": "data class User(val $0name: String, val age: Int)",
        "Use.kt": """
            fun f(user: User) {
                User(«name» = user.«name», age = 1).copy(«name» = "b")
                all.map { it.‹name› }
            }
        """,
        "A.java": "class A { void f(User u) { u.«getName»(); } }",
    },
    "kotlin enum": {"a.kt": "enum class Color { $0RED, GREEN }\nval c = Color.«RED»\n"},
    "c# property": {
        "A.cs": """
            class Order { public int $0Total { get; set; }
                object F(Order o) {
                    var made = new Order { «Total» = «Total» };
                    if (o is Order { «Total»: > 0 }) return new { Total = o.«Total» };
                }
            }
        """,
    },
    "c# property named as its type": {
        "A.cs": """
            enum Status { Open }
            class Order {
                public Status $0Status { get; set; }
                bool F() => «Status» == Status.Open && «Status».HasFlag(0);
            }
        """,
    },
    "c# enum": {"A.cs": "enum Status { $0Open } class A { object F() => Status.«Open»; }"},
    "c# record": {
        "A.cs": """
            record Point(int $0X, int Y);
            class A { object F(Point p) => new Point(«X»: 1, Y: 2) with { «X» = p.«X» }; }
        """,
    },
    "php": {
        "a.php": """
            <?php
            class Cart {
                function __construct(public int $$0total) {}
                function total() { $this->«total» = $any->‹total›; return $this->total(); }
            }
            class Big extends Cart { function f() { $this->«total» = 1; } }
            new Cart(«total»: 1);
        """,
    },
    "php static": {"a.php": "<?php class A { static $$0n; function f() { self::$«n»++; } }"},
    "php enum": {"a.php": "<?php enum Suit { case $0Hearts; } Suit::«Hearts»;"},
    "rust field": {
        "src/lib.rs": """
            struct Cart { $0len: u32 }
            impl Cart {
                fn len(&self) -> u32 { assert!(self.«len» > 0); self.len() }
                fn new(len: u32) -> Self { Self { «len» } }
                fn take(self) { let Cart { «len»: n } = Cart { «len»: any().‹len› }; any().len(); }
            }
        """,
    },
    "rust variant": {
        "src/lib.rs": """
            enum Shape { $0Dot(u8), Line }
            fn f(s: Shape) { match s { Shape::«Dot»(_) => Shape::«Dot»(1), _ => s }; }
        """,
    },
    "c field": {
        "cart.h": "typedef struct { int id; union { int $0total; }; } Cart;",
        "cart.c": """
            #include "cart.h"
            int total(Cart *c) { Cart d = { .«total» = 1 }; return c->«total» + any()->‹total›; }
        """,
    },
    "c enum": {
        "color.h": "enum color { $0RED, GREEN };",
        "a.c": '#include "color.h"\nint f(void) { return «RED»; }',
        "b.c": "int g(void) { return RED; }",
    },
    "c++": {
        "a.cpp": """
            class Cart {
                int $0total_;
                Cart() : «total_»(0) {}
                int total() { return «total_»; }
            };
        """,
    },
    "c++ scoped enum": {"a.cpp": "enum class Color { $0Red }; auto c = Color::«Red»;"},
}


@pytest.mark.parametrize("name", CASES)
def test_uses_of_a_field(tmp_path, name):
    check_uses(tmp_path, CASES[name])


def test_a_buffer_declares_and_uses_fields(tmp_path):
    files = {"a.py": "class A:\n    $0size = 1\nA().«size»\n"}
    assert_uses(Index(tmp_path, {"a.py": "class A: ...\n"}).graph(files), files)


def test_a_new_field_relinks_its_users(tmp_path):
    files = {"a.py": "class A:\n    $0size: int\n", "b.py": "from a import A\nA(«size»=1)\n"}
    index = Index(tmp_path, files | {"a.py": "class A: ...\n"})
    assert_uses(index.change({"a.py": files["a.py"]}), files)


def test_a_field_is_no_entry_and_owns_no_use(tmp_path):
    text = "def make(): ...\nclass A:\n    size = make()\n    def run(self): ...\n"
    analysis = analyse(FileText("a.py", text))
    assert [each.name for each in analysis.entries] == ["a.py", "make", "A", "run"]
    assert [each.qualified_name for each in analysis.fields] == ["A.size"]
    graph = Index(tmp_path, {"a.py": text}).graph()
    assert [use.owner for use in graph.uses(graph.target("a.py", "make"))] == ["A"]
    assert [use.target_name for use in graph.outgoing(graph.at_line("a.py", 3))] == ["make"]
    assert [graph.at_line("a.py", line).name for line in (2, 3, 4)] == ["A", "A.size", "A.run"]
