from lsprotocol import types

from cardinal.engine.earlier import MAX_COMMITTED
from tests.lsp.editor import editor_on
from tests.lsp.graph.shop import FILES, MONEY, span
from tests.support import commit_all, write_files

OWNER, USER = "shop/user0.py", "shop/app.py"


async def warning(editor, path, message):
    await editor.until(lambda: [each.message for each in editor.diagnostics(path)] == [message])
    return editor.diagnostics(path)[0]


def related(editor):
    return [each.message for one in editor.diagnostics(OWNER) for each in one.related_information]


async def test_a_removal_is_reported_until_it_is_mended(tmp_path):
    async with editor_on(write_files(tmp_path, FILES)) as editor:
        await editor.until_ready()
        editor.open("shop/money.py")
        editor.change("shop/money.py", MONEY.replace("def to_cents(amount):", "if True:"))
        await warning(editor, "shop/money.py", "to_cents was removed, but 12 files still use it.")
        editor.change("shop/money.py", MONEY.replace("unused", "idle"))
        await editor.until(lambda: not editor.diagnostics("shop/money.py"))

        renamed = editor.open(OWNER).replace("price_0", "cost")
        editor.change(OWNER, renamed)
        message = f"price_0 was renamed to cost, but {USER} still uses the old name."
        found = await warning(editor, OWNER, message)
        assert (found.code, found.severity) == ("CRD101", types.DiagnosticSeverity.Warning)
        assert found.range == span(3, 4, 4)
        assert [(each.location, each.message) for each in found.related_information] == [
            (types.Location(editor.uri(USER), span(0, 23, 7)), "Imported here"),
            (types.Location(editor.uri(USER), span(2, 14, 7)), "Used in label"),
        ]

        # The added line moves the warning, which shows that it was worked out after the save.
        saved = "def first(): ...\n" + renamed
        definitions = editor.statuses[-1]["definitions"]
        (tmp_path / OWNER).write_text(saved)
        await editor.until_status(lambda status: status["definitions"] > definitions)
        editor.change(OWNER, saved)
        await editor.until(lambda: [e.range for e in editor.diagnostics(OWNER)] == [span(4, 4, 4)])

        editor.open(USER, FILES[USER].replace("price_0", "cost"))
        await editor.until(lambda: not editor.diagnostics(OWNER))
        editor.close(USER)
        await warning(editor, OWNER, message)

        # Neither closing the file nor mending only the import ends it.
        editor.close(OWNER)
        editor.open(USER)
        editor.change(USER, FILES[USER].replace("price_0", "cost", 1))
        await editor.until(lambda: related(editor) == ["Used in label"])
        await warning(editor, OWNER, message)
        editor.change(USER, FILES[USER].replace("price_0", "cost"))
        await editor.until(lambda: not editor.diagnostics(OWNER))


async def test_what_went_outside_the_editor_is_known_from_git(tmp_path):
    commit_all(write_files(tmp_path, FILES))
    write_files(tmp_path, {OWNER: FILES[OWNER].replace("price_0", "cost")})
    async with editor_on(tmp_path) as editor:
        await warning(
            editor, OWNER, f"price_0 was renamed to cost, but {USER} still uses the old name."
        )
        (tmp_path / OWNER).unlink()
        await warning(editor, USER, f"{OWNER} was deleted or moved, but this file still uses it.")
        await editor.until(lambda: not editor.diagnostics(OWNER))
        write_files(tmp_path, {OWNER: FILES[OWNER]})
        await editor.until(lambda: not editor.diagnostics(USER))


async def test_a_committed_removal_outlasts_a_restart(tmp_path):
    message = f"price_0 was renamed to cost, but {USER} still uses the old name."
    commit_all(write_files(tmp_path, FILES))
    write_files(tmp_path, {OWNER: FILES[OWNER].replace("price_0", "cost")})
    write_files(tmp_path, {USER: FILES[USER].replace("price_0", "cost", 1)})
    async with editor_on(tmp_path) as editor:
        await warning(editor, OWNER, message)
    commit_all(tmp_path)
    async with editor_on(tmp_path) as editor:
        await warning(editor, OWNER, message)
        assert related(editor) == ["Used in label"]
        write_files(tmp_path, {USER: FILES[USER].replace("price_0", "cost")})
        await editor.until(lambda: not editor.diagnostics(OWNER))


async def test_files_that_are_too_many_to_compare_are_named(tmp_path):
    many = {f"many/m{number:03}.py": "A = 1\n" for number in range(MAX_COMMITTED)}
    commit_all(write_files(tmp_path, FILES | many))
    write_files(tmp_path, dict.fromkeys(many, "A = 1000\n") | {OWNER: ""})
    async with editor_on(tmp_path) as editor:
        await warning(editor, OWNER, f"price_0 was removed, but {USER} still uses it.")
        (notice,) = await editor.until(lambda: editor.diagnostics(max(many)))
        assert notice.severity == types.DiagnosticSeverity.Information
        assert f"what was removed from {max(many)} may raise no warning" in notice.message
