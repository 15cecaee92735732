import pytest

from cardinal.search.path_kinds import is_translation

DECOY = "def authentication_failed(ip):\n    # Failed authentication from IP\n    return ip\n"
MESSAGE = "Failed authentication from IP 192.0.2.7"


@pytest.mark.parametrize(
    ("path", "source"),
    [
        ("a.py", 'def guard(a):\n    log("Failed authentication from IP %s", a)\n'),
        ("a.py", 'def guard(a):\n    log("Failed authentication "\n        f"from IP {a}")\n'),
        ("a.js", "function guard(a) {\n  log(`Failed authentication from IP ${a.ip}`);\n}\n"),
        ("a.js", "function guard(a) {\n  log('Failed ' + a.what + ' from IP ' + a.ip);\n}\n"),
        ("a.go", 'package a\nfunc guard() {\n\tlog("Failed authentication from IP", a)\n}\n'),
        ("a.rb", 'def guard(a)\n  log "Failed authentication from IP #{a}"\nend\n'),
        ("a.rb", 'def guard(a)\n  log "Failed authentication from IP #{a.join(".")}"\nend\n'),
        ("a.tsx", "function guard() {\n  return <p>Failed authentication from IP {a}</p>;\n}\n"),
    ],
)
@pytest.mark.parametrize("query", [MESSAGE, f"[2024-05-01 10:00:02] [WARN] {MESSAGE}"])
def test_a_message_finds_its_format_string(project, path, source, query):
    best = project({path: source, "auth.py": DECOY}).search(query).hits[0]
    assert (best.name, best.reason) == ("guard", "holds this message")


@pytest.mark.parametrize(
    ("path", "translation", "key"),
    [
        (
            "config/locales/de.yml",
            "de:\n  cart:\n    gone: Korb %{id} wurde geleert\n",
            "cart.gone",
        ),
        ("locales/de.json", '{\n "gone": "Korb {{id}} wurde geleert"\n}', "gone"),
        (
            "i18n/de.json",
            '{\n "cart": {\n  "gone": "Korb {{id}} wurde geleert"\n }\n}',
            "cart:gone",
        ),
        ("po/de.po", 'msgid "Emptied %s"\nmsgstr "Korb %s wurde geleert"\n', "Emptied %s"),
        ("messages_de.properties", "cart.gone=Korb {0} wurde geleert\n", "cart.gone"),
        (
            "lang/de/cart.php",
            "<?php return [\n  'gone' => 'Korb :id wurde geleert',\n];",
            "cart.gone",
        ),
        (
            "res/values-de/strings.xml",
            '<resources>\n<string name="cart_gone">Korb %1$s wurde geleert</string>\n</resources>',
            "cart_gone",
        ),
    ],
)
def test_text_on_screen_leads_through_its_key(project, path, translation, key):
    code = f'def clear():\n    show(t("{key}"))\n\ndef korb():\n    show(t("other"))\n'
    hits = project({path: translation, "view.py": code}).search("Korb 12 wurde geleert").hits
    assert [(hit.path, hit.reason is not None) for hit in hits[:2]] == [
        ("view.py", True),
        (path, True),
    ]
    assert hits[0].name == "clear"


CATALOG = {
    "config/locales/en.yml": """
        en:
          parcels:
            show:
              title: Parcel tracking status
          wallets:
            title: Wallet overview page
        """,
    "app/models/page.rb": "def fetch\n  css(\"[name='og:title']\").title\n  self[:title]\nend\n",
    "app/views/users/show.html.erb": '<h1><%= t(".title") %></h1>',
    "app/views/parcels/show.html.erb": '<h1><%= t(".title") %></h1>',
}


def led_to(answer):
    return [(hit.path, hit.reason) for hit in answer.hits if hit.reason]


def test_the_last_word_of_a_key_counts_only_where_the_rest_is_implied(project):
    assert led_to(project(CATALOG).search("Parcel tracking status")) == [
        ("app/views/parcels/show.html.erb", "shows this text as parcels.show.title"),
        ("config/locales/en.yml", "holds this text"),
    ]


@pytest.mark.parametrize(
    ("catalog", "key"),
    [('{\n "title": %s\n}', "title"), ('{\n "app": {\n  "title": %s\n }\n}', "app.title")],
)
def test_only_a_translating_call_shows_a_key_of_one_word(project, catalog, key):
    shop = project(
        {
            "app/i18n/en.json": catalog % '"Welcome to the shop"',
            "page.js": f'function page() {{ return t("{key}"); }}',
            "view.py": 'context["title"] = transaction.get("title")',
        }
    )
    assert [*dict(led_to(shop.search("Welcome to the shop")))] == ["page.js", "app/i18n/en.json"]


def test_a_key_that_nothing_surely_names_leads_to_its_translation(project):
    first, *others = led_to(project(CATALOG).search("Wallet overview page"))
    assert first == ("config/locales/en.yml", "holds this text")
    assert {reason for _, reason in others} <= {"may show this text as wallets.title"}


@pytest.mark.parametrize(
    ("query", "reason"),
    [
        ("Your password has been reset for bob.", "holds this message"),
        ("Your password has been", "holds this message"),
        ("Your password has been reset to bob.", "holds a similar message"),
        ("Your own password has been reset for bob.", "holds a similar message"),
        ("Tag not updated: the description is far too long for a tag", "holds this message"),
        ("shop.example/newest/page/2", None),
    ],
)
def test_a_reason_says_whether_the_message_is_the_same(project, query, reason):
    source = """
        def reset(user):
            say(f"Your password has been reset for {user}.")
            say(f"Tag not updated: {errors}")
            link("shop.example")
        """
    assert project({"a.py": source}).search(query).hits[0].reason == reason


def test_a_question_that_shares_words_with_a_page_is_no_message(project):
    shop = project(
        {
            "page.html": "<p>We post in your chat when a check goes down.</p>",
            "sms.py": "def send_text_message(check):\n    if check.goes_down:\n        send()\n",
        }
    )
    assert shop.names("send a text message when a check goes down")[0] == "send_text_message"


def test_a_quoted_message_with_a_value_still_finds_its_format_string(project):
    shop = project({"a.py": 'def save(tag):\n    say(f"Tag {tag} has been updated")\n'})
    answer = shop.search('"Tag ruby has been updated"')
    assert [hit.name for hit in answer.hits] == ["save"]
    assert answer.remarks == ('Nothing holds "Tag ruby has been updated" word for word.',)
    assert not shop.search('"updated tag"').hits


def test_a_docstring_does_not_read_a_setting(project):
    doc = 'def mail():\n    """Send it.\n\n    Files over UPLOAD_LIMIT are left out.\n    """\n'
    answer = project(SETTINGS | {"mail.py": doc}).search("what uses UPLOAD_LIMIT")
    assert "mail.py" not in dict(led_to(answer))


def test_a_message_in_a_constant_leads_on_to_its_users(project):
    shop = project(
        {
            "errors.py": 'NO_STOCK = "The item is out of stock"\n',
            "cart.py": "def add():\n    raise Error(NO_STOCK)\n",
            "stock.py": "def item_out_of_stock(): ...\n",
        }
    )
    assert shop.names("The item is out of stock")[:2] == ["NO_STOCK", "add"]


def test_a_topic_that_equals_a_short_literal_is_no_message(project):
    shop = project({"pool.py": "class ConnectionPool: ...\n", "a.py": 'log("connection pool")\n'})
    assert shop.names("connection pool")[0] == "ConnectionPool"


def test_a_lead_far_down_a_definition_gives_its_passage(project):
    source = "def run():\n" + "    step()\n" * 80 + '    log("Backup finished without errors")\n'
    best = project({"a.py": source}).search("Backup finished without errors").hits[0]
    assert (best.name, best.kind, best.start_line) == ("run", "window", 82)


def test_translations_do_not_crowd_the_list(project):
    locales = [a + b for a in "bcdf" for b in "aeiou"]
    sources = {f"locales/{name}.json": '{"share_folder_link": "…"}' for name in locales}
    code = {f"m{n}.py": f"def act_{n}():\n    return folder\n" for n in range(8)}
    assert project(sources | code).paths("share a folder link", 8) == sorted(code)


@pytest.mark.parametrize(
    "path", ["src/i18n/index.ts", "lang/parser.js", "languages/go/rules.py", "messages/views.py"]
)
def test_code_beside_translations_is_no_translation(path):
    assert not is_translation(path)


SETTINGS = {
    "settings.py": 'import os\nUPLOAD_LIMIT = int(os.environ.get("SHOP_MAX_UPLOAD", 5))\n',
    "admin.py": 'def dump():\n    return {"UPLOAD_LIMIT": settings.UPLOAD_LIMIT}\n',
    "files.py": "def accept(file):\n    if file.size > settings.UPLOAD_LIMIT:\n        refuse()\n",
    "limits.py": 'def upload_limit_effect():\n    """Where an upload limit takes effect."""\n',
}


@pytest.mark.parametrize(
    "query", ["where does UPLOAD_LIMIT take effect", "uploadLimit option", "what uses UPLOAD_LIMIT"]
)
def test_a_setting_leads_to_its_effect_and_its_declaration(project, query):
    hits = project(SETTINGS).search(query).hits
    assert hits[0].name == "accept"
    assert "settings.py" in [hit.path for hit in hits[:3]]


def test_a_setting_is_followed_under_its_other_name(project):
    assert "accept" in project(SETTINGS).names("where is SHOP_MAX_UPLOAD enforced")[:2]


def test_a_bare_name_has_its_definition_first_and_its_effect_next(project):
    assert project(SETTINGS).names("UPLOAD_LIMIT")[:2] == ["UPLOAD_LIMIT", "accept"]


def test_leads_obey_the_filters(project):
    assert "files.py" not in project(SETTINGS).paths("UPLOAD_LIMIT setting -path:files")


def test_a_url_finds_its_pattern_in_a_framework_that_the_graph_does_not_know(project):
    shop = project(
        {
            "web.py": 'm.on("GET", "/boats/:id", show)\nm.on("PUT", "/boats/:id", store)\n',
            "pages.py": "def show(): ...\n\ndef store(): ...\n\ndef put_boats(): ...\n",
        }
    )
    best = shop.search("PUT /api/boats/42").hits[0]
    assert (best.name, best.reason) == ("store", "may handle /boats/:id")


def test_a_long_files_own_messages_and_its_members_are_each_found(project):
    filler = "".join(f"def step_{n}():\n    pass\n" for n in range(60))
    code = f'{filler}print("The harbour is closed today")\n{filler}'
    found = project({"port.py": f'{code}def moor():\n    fail("The harbour is closed to ships")\n'})
    for ending, line in (("today", 121), ("to ships", 243)):
        hit = found.search(f"The harbour is closed {ending}").hits[0]
        assert (hit.reason, hit.reason_line) == ("holds this message", line)
