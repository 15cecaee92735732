import pytest

from cardinal.workspace.settings import Settings, load_settings
from cardinal.workspace.toml import SettingsError
from cardinal.workspace.user import DEFAULT_REVISION, load_user_settings
from tests.support import write_files

SETTINGS = '\n[files]\n\nexclude = ["données/"]  # Généré.\n\n[search]\nthreshold = 0.25\n\n'


@pytest.mark.parametrize("codec", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_settings_as_people_save_them(tmp_path, codec, newline):
    write_files(tmp_path, {"cardinal.toml": SETTINGS.replace("\n", newline).encode(codec)})
    assert load_settings(tmp_path) == Settings(exclude=("données/",), threshold=0.25)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[files]\nexlude = []", r"Did you mean `exclude` under \[files\]"),
        ('[files]\nexclude = "gen/"', "must be a list of strings, not 'gen/'"),
        ("[search]\nthreshold = 25", "must be a number from 0 to 1"),
        ("[files]\nexclude = [gen]", "not valid TOML.*line 2"),
        ("version = 2", "`version` must be"),
        ('[model]\nname = "theirs"', "`model.name` is not a setting"),
        ('[chroma]\nurl = "http://localhost"', "`chroma.url` is not a setting"),
    ],
)
def test_a_wrong_workspace_setting_is_named(tmp_path, text, message):
    with pytest.raises(SettingsError, match=message):
        load_settings(write_files(tmp_path, {"cardinal.toml": text}))


def test_the_default_model_is_pinned_and_no_server_is_named(model):
    user = load_user_settings()
    assert (user.model.revision, user.chroma) == (DEFAULT_REVISION, None)


def test_the_environment_names_a_model_in_place_of_the_file(home, monkeypatch):
    write_files(home, {"config.toml": '[model]\nname = "./mine"\npooling = "cls"'})
    assert load_user_settings().model is None
    monkeypatch.delenv("CARDINAL_MODEL")
    choice = load_user_settings().model
    assert (choice.name, choice.pooling) == (str(home / "mine"), "cls")
    monkeypatch.setenv("CARDINAL_MODEL", "maker/other")
    choice = load_user_settings().model
    assert (choice.name, choice.pooling, choice.revision) == ("maker/other", None, None)


@pytest.mark.parametrize(
    ("variables", "message"),
    [
        ({"CARDINAL_LINGER": "soon"}, "number of seconds"),
        ({"CARDINAL_CHROMA_URL": "chroma.example:8000"}, "an address such as"),
        ({"CARDINAL_CHROMA_URL": "https://chroma.example:port"}, "an address such as"),
        ({"CARDINAL_CHROMA_URL": "https://me:hunter2@chroma.example"}, "no credentials"),
        (
            {"CARDINAL_CHROMA_URL": "http://chroma.example", "CARDINAL_CHROMA_TOKEN": "hunter2"},
            "unencrypted",
        ),
    ],
)
def test_a_wrong_variable_is_named(monkeypatch, variables, message):
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    with pytest.raises(SettingsError, match=message) as raised:
        load_user_settings()
    assert next(iter(variables)) in str(raised.value)
    assert "hunter2" not in str(raised.value)


@pytest.mark.parametrize("number", ["9" * 5000, "0x" + "f" * 5000], ids=["decimal", "hexadecimal"])
def test_a_huge_number_gets_a_message(tmp_path, number):
    (tmp_path / "cardinal.toml").write_text(f"[files]\nmax_bytes = {number}\n")
    with pytest.raises(SettingsError, match="number"):
        load_settings(tmp_path)
