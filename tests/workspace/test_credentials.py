"""All of the credentials here are made up."""

import pytest

from cardinal.workspace.screening import reason_from_name, screen
from tests.support import PRIVATE_KEY, commit_all, write_files

RANDOM = "q7ZrT2mWx9LpK4vBn8YcD3hJf6GsA1eUo5Ri"


@pytest.mark.parametrize(
    "path",
    [
        "terraform.tfstate.backup",
        "prod.auto.tfvars.json",
        "secrets.prod.yaml",
        "config/credentials.yml",
        ".env~",
        ".docker/config.json",
        "home/.kube/config",
        "client_secret_123.json",
        ".yarnrc.yml",
        ".s3cfg",
        ".my.cnf",
        "id_rsa.old",
        ".npmrc.bak",
        "prod.secrets.json",
        ".aws/credentials",
        "server.KEY",
    ],
)
def test_a_file_of_credentials_is_skipped(path):
    assert reason_from_name(path, 0, 1000).startswith("secret")


@pytest.mark.parametrize(
    "path",
    [
        "secrets.py",
        "credentials.service.ts",
        "secrets.example.yaml",
        "docs/secrets.md",
        "app/config",
        "docker/config.json",
        "client_secret.go",
        "external-secrets.yaml",
        ".env.example",
    ],
)
def test_a_file_about_credentials_is_not(path):
    assert reason_from_name(path, 0, 1000) is None


@pytest.mark.parametrize(
    ("path", "before", "secret", "after"),
    [
        ("a.py", "# Use ghp_", RANDOM, " here"),
        ("a.md", "    AKIA", "Q7ZRT2MWXLPKVBNY", ""),
        ("a.js", "headers = {Authorization: 'Bearer ", RANDOM, "'}"),
        ("a.py", 'URL = "postgres://app:', "swordfish", '@db/app"'),
        ("a.py", 'password: str = "', "hunter22", '"'),
        ("a.py", "SECRET_KEY = '", "django-insecure-8x$k(2m#z!v0q^w7&r5t@y1u*p3n6b9c", "'"),
        ("a.py", 'KEY = os.getenv("API_KEY", "', RANDOM, '")'),
        ("a.php", "['client_secret' => '", "9f8e7d6c5b", "']"),
        ("a.go", 'apiKey := "', RANDOM, '"'),
        ("a.cs", 'var c = "Server=db;Password=', "Xk29dLq1", ';Pooling=true";'),
        ("a.sh", "export DEPLOY_TOKEN=", "9f8e7d6c5b", ""),
        ("a.yml", "database_password: ", "swordfish", "\nport: 5432"),
        ("a.yml", "- name: DB_PASSWORD\n  value: ", "Xk29dLq1", ""),
        ("a.json", '{"auth": "', "dXNlcjpwYXNzd29yZA==", '"}'),
        ("a.xml", "<password>", "Xk29dLq1", "</password>"),
        ("a.ini", "İ = 1\npassword = ", "grüne7€Wiese", "\nnext = 1"),
    ],
)
def test_a_credential_is_masked_in_place(path, before, secret, after):
    masked = screen(path, before + secret + after)
    assert masked.startswith(before) and masked.endswith(after)
    mask = masked[len(before) : len(masked) - len(after)]
    assert not any(map(str.isalnum, mask))
    assert [len(each.encode()) for each in mask] == [len(each.encode()) for each in secret]


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.py", "login(password=password2, token=make_token(user1))"),
        ("a.py", 'fields = ("password", "password2", "new_password1")'),
        ("a.py", 'SECRET_KEY = os.environ["SECRET_KEY"]\nTOKEN = r"[a-z0-9]+"'),
        ("a.py", 'url = f"redis://{user}:{password1}@host"'),
        ("a.ts", "const token = 'X-CSRF-Token', secret = `${base64}`"),
        ("a.rb", 'get "/forgot_password" => "login#forgot_password"'),
        ("a.php", "['password' => 'AuthController@reset', 'token' => 'auth.oauth2_token']"),
        ("a.php", "['password' => 'パスワードは6文字以上である必要があります']"),
        ("a.js", "import { a } from './disk-usage-report-for-every-single-volume-2024'"),
        ("a.yml", "token: ${{ secrets.TOKEN }}\npassword: $DB_PASSWORD\nid-token: write"),
        ("a.yml", "password: Passwort\nsecret: /run/secrets/db1\npassword:\n  type: string"),
        ("locales/es.yml", "password: clave-nueva"),
        ("a.md", "Enter your password: anything will do."),
    ],
)
def test_text_about_credentials_stays_as_it_is(path, text):
    assert screen(path, text) == text


def test_every_quoted_key_is_blanked_even_without_an_end():
    unfinished = PRIVATE_KEY.rpartition("-----END")[0]
    text = f'KEYS = """{unfinished}{PRIVATE_KEY}{PRIVATE_KEY}"""\na_long_name_that_stays = 1\n'
    assert screen("a.py", text) == text.replace("Zebra", " " * 5)


def test_no_answer_holds_a_credential_and_its_change_still_counts(open_engine):
    source = 'def connect_database():\n    return dial(password="{}")\n'
    engine = open_engine({"db.py": source.format(RANDOM), "db.yml": f"password: {RANDOM}\n"})
    assert not engine.search(RANDOM).hits
    packed = engine.context("connect database password").text
    assert "connect_database" in packed and RANDOM not in packed
    commit_all(engine.root)
    assert not engine.diff_impact().changes
    write_files(engine.root, {"db.py": source.format(RANDOM[::-1])})
    assert [change.target.path for change in engine.diff_impact().changes] == ["db.py"]
