"""Calls that reach a method without naming its type: interfaces, extensions and containers."""

import pytest

from tests.graph.support import check_uses

GO = {
    "go.mod": "module dock",
    "port/port.go": """
        package port
        type Eraser interface{ Erase(id string) error }
        type Ledger interface {
            Eraser
            Close()
        }
        type Wider interface {
            Erase(id string) error
            Missing()
        }
        type Other interface{ Erase(a, b string) error }
    """,
}
WIRING = """
    namespace Harbour.Setup;
    public static class Wiring {
        public static IServiceCollection $0AddBerths(this IServiceCollection all) => all;
    }
"""

CASES = {
    "go interface": {
        **GO,
        "disk/disk.go": """
            package disk
            type Book struct{}
            func (b *Book) $0Erase(id string) error { return nil }
        """,
        "desk/desk.go": """
            package desk
            import "dock/port"
            func f(a port.Ledger, b port.Wider, c port.Other) {
                a.‹Erase›("")
                b.Erase("")
                c.Erase("", "")
            }
        """,
    },
    "go interface that only an embedding struct satisfies": {
        **GO,
        "disk/disk.go": """
            package disk
            import "dock/port"
            type Book struct{}
            func (b *Book) $0Erase(id string) error { return nil }
            type Shelf struct{ *Book }
            func (s Shelf) Missing() {}
            func f(b port.Wider) { b.‹Erase›("") }
        """,
    },
    "go later results and anonymous structs": {
        "go.mod": "module dock",
        "a.go": """
            package dock
            type Book struct{}
            func (b Book) $0Open() {}
            func setup() (n, m int, b *Book) { return }
            func f() {
                _, _, book := setup()
                defer book.«Open»()
                for _, c := range []struct{ book Book }{} { run(c.book.«Open») }
            }
        """,
    },
    "c# extension of a library's type": {
        "Wiring.cs": WIRING,
        "Startup.cs": """
            using Harbour.Setup;
            class Startup {
                void F(IServiceCollection services, ServiceCollection other) {
                    services.«AddBerths»().«AddBerths»();
                    builder.Services.«AddBerths»();
                    other.‹AddBerths›();
                }
            }
        """,
    },
    "c# extension of the project's type": {
        "A.cs": """
            interface IShip {} class Ferry : IShip {} class Car {}
            class Tug : IShip { public void Dock() {} }
            static class Ships { public static void $0Dock(this IShip ship) {} }
            static class Cars { public static void Dock(this Car car) {} }
            class A { void F(Ferry f, Car c, Tug t) { f.«Dock»(); c.Dock(); t.Dock(); } }
        """,
    },
    "c# extension block": {
        "Words.cs": """
            static class Words {
                extension(string line) { public bool $0IsShouted => line == line.ToUpper(); }
            }
            class A { bool F(string s) => s.«IsShouted» && "a".«IsShouted»; }
        """,
    },
    "c# primary constructor, tasks and queries": {
        "A.cs": """
            class Order { public int $0Total() => 0; }
            interface IStore<T> { Task<List<T>> AllAsync(); }
            class Till(IStore<Order> store) {
                async void F() {
                    var all = await store.AllAsync();
                    all.Where(o => o.«Total»() > 0).First().«Total»();
                    foreach (var each in all) each.«Total»();
                }
            }
        """,
    },
    "c# injected interface": {
        "A.cs": """
            interface IMail { void Send(); }
            class Smtp : IMail { public void $0Send() {} }
            class Till(IMail mail) { void F() => mail.‹Send›(); }
        """,
    },
    "spring": {
        "A.java": """
            interface Mail { void send(); }
            @Service class Smtp implements Mail { public void $0send() {} }
            class Till { void f() { mail.‹send›(); } @Autowired private Mail mail; }
        """,
    },
    "java repositories and streams": {
        "A.java": """
            class Pet { void $0feed() {} }
            interface Pets extends JpaRepository<Pet, Long> {}
            class A {
                void f(Pets pets, Map<String, List<? extends Pet>> byName) {
                    pets.findById(1).orElseThrow().«feed»();
                    byName.get("a").stream().forEach(pet -> pet.«feed»());
                }
            }
        """,
    },
    "kotlin constructor injection": {
        "A.kt": """
            interface Mail {
                fun send()
            }
            class Smtp : Mail {
                override fun $0send() {}
            }
            class Till(private val mail: Mail, val all: List<Smtp>, val one: Smtp?) {
                fun f() {
                    mail.‹send›()
                    all.forEach { it.«send»() }
                    one?.let { smtp -> smtp.«send»() }
                    for (each in all) each.«send»()
                }
            }
        """,
    },
    "nest and angular": {
        "mail.ts": """
            export abstract class Mail { abstract send(): void; }
            export class Smtp extends Mail { $0send() {} }
        """,
        "till.ts": """
            import { inject } from "@angular/core";
            import { Mail, Smtp } from "./mail";
            class Till {
              private smtp = inject(Smtp);
              private any = inject(Mail);
              constructor(@Inject("MAIL") private readonly mail: Mail) {}
              f() { this.mail.‹send›(); this.smtp.«send»(); this.any.‹send›(); }
            }
        """,
    },
    "rust options, iterators and derived constructors": {
        "src/lib.rs": """
            #[derive(Default, Clone)]
            struct Boat;
            impl Boat { fn $0sail(&self) {} }
            fn f(all: &[Boat], one: Option<Boat>) {
                Boat::default().clone().«sail»();
                all.iter().for_each(|boat| boat.«sail»());
                if let Some(boat) = one.as_ref() { boat.«sail»(); }
            }
        """,
    },
    "sqlalchemy": {
        "a.py": """
            from app import db
            class User(db.Model):
                def $0greet(self): ...
            User.query.filter_by(id=1).first().«greet»()
            db.session.get(User, 1).«greet»()
            [each.«greet»() for each in db.session.query(User).all()]
            handlers.get(User).‹greet›()
        """,
    },
    "php promoted parameter": {
        "a.php": """
            <?php
            interface Mail { function send(); }
            class Smtp implements Mail { function $0send() {} }
            class Till {
                function __construct(private readonly Mail $mail) {}
                function f() { $this->mail->‹send›(); }
            }
        """,
    },
}


@pytest.mark.parametrize("name", CASES)
def test_uses_of_a_method(tmp_path, name):
    check_uses(tmp_path, CASES[name])
