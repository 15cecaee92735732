"""All of the credentials here are made up."""

import random
import string

import pytest

from cardinal.engine import Pattern
from cardinal.workspace.screening import Skip, reason_from_name, screen
from tests.support import PRIVATE_KEY, commit_all, write_files

RANDOM = "q7ZrT2mWx9LpK4vBn8YcD3hJf6GsA1eUo5Ri"
HEX = "9f8e7d6c5b4a39281706f5e4d3c2b1a0"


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
        *("secrets-prod.yaml", "prod_secrets.json", "secrets.prod.eu.yaml", ".env_prod"),
        *(".ssh/deploy", ".kube/prod.yaml", "kubeconfig-prod.yaml", ".psql_history"),
        *("secrets/db_password.txt", ".vault_pass", "me_accessKeys.csv", "id_rsa-work"),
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
        *(".env.example.complete", ".github/secret-scan.yml", "secrets/token.go"),
    ],
)
def test_a_file_about_credentials_is_not(path):
    assert reason_from_name(path, 0, 1000) is None


@pytest.mark.parametrize(
    ("path", "before", "secret", "after"),
    [
        ("Makefile", "curl \\\n\t-su :", "x7Kq92LmPz", "\n"),
        ("deploy.sh", "curl -s -u ann:", "x7Kq92LmPz", " https://ci.test/run\n"),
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
        ("a.py", 'STRIPE_KEY = "', HEX, '"'),
        ("a.py", 'API_TOKEN_V2 = b"', RANDOM, '"'),
        ("a.py", 'SECRET_KEY = (\n    "', RANDOM, '"\n)'),
        ("a.py", "SECRET_KEY = '", "(8x$k2m#z!v0q^w7&r5t@y1u*p3n6b9c_-+=ab1", "'"),
        ("a.py", 'password = "', "SuperSecret123", '"'),
        ("a.py", 'URL = "postgres://app:', "pa@ss9Xk2", '@db/app"'),
        ("a.py", 'DSN = "https://', HEX, '@errors.example.com/1"'),
        ("a.py", 'URL = "https://example.com/map?key=', RANDOM, '"'),
        ("a.ts", 'const apiToken =\n  "', RANDOM, '";'),
        ("a.js", r'body = "{\"password\": \"', "Xk29dLq1", r'\"}"'),
        ("a.rs", 'const API_KEY: &str = "', RANDOM, '";'),
        ("a.go", 'var password string = "', "Xk29dLq1", '"'),
        ("a.c", '#define API_KEY "', RANDOM, '"'),
        ("a.php", "define('DB_PASSWORD', '", "Xk29dLq1", "');"),
        ("a.java", 'source.setPassword("', "Xk29dLq1", '");'),
        ("a.sql", "CREATE USER app IDENTIFIED BY '", "Xk29dLq1", "';"),
        ("a.sh", 'curl -H "X-Api-Key: ', RANDOM, '" example.com'),
        ("a.sh", "mysql --password=", "Xk29dLq1", " shop"),
        ("Dockerfile", "ENV API_TOKEN ", HEX, ""),
        ("redis.conf", "requirepass ", "Xk29dLq1", ""),
        ("a.md", "**Password:** ", "Xk29dLq1", ""),
        ("a.yml", "password: ", "ab;cd,Xk29&dLq1", "\n"),
        ("a.yml", "password: ", "swordfish", " # for now"),
        ("a.yml", "api_key: >-\n  ", RANDOM, ""),
        ("a.yml", "password: ${DB_PASSWORD:-", "swordfish", "}"),
        (
            "a.yml",
            "data:\n  a: kept\n---\nkind: Secret\ndata:\n  db: ",
            "c3dvcmQ=",
            "\ntype: Opaque",
        ),
        ("a.json", '{"name": "DB_PASSWORD", "value": "', "Xk2{9dL<q1[zz", '"}'),
        ("a.plist", "<key>API_KEY</key>\n<string>", RANDOM, "</string>"),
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
        ("a.py", '__all__ = [\n    "X448PublicKey",\n    "MLKEM768X25519PublicKey",\n]'),
        ("a.swift", "let a = encodedKey.URLSafeBase64ToBase64()"),
        ("a.rs", "let key = Ed25519X25519Sha512Params::new(token, x509v3Ca2);"),
        ("a.py", 'get_token("user1")\nkey = "billing.invoice_v2.line_items_total"'),
        ("a.py", f'commit = "{HEX}"\nkey_id = "{HEX}"\nkey = {10**30}'),
        ("a.py", 'PASSWORD = "[a-zA-Z0-9]{8}[a-zA-Z0-9]+"'),
        ("package.json", '{"@inquirer/password": "^4.0.17", "next-auth": "5.0.0-beta.25"}'),
    ],
)
def test_text_about_credentials_stays_as_it_is(path, text):
    assert screen(path, text) == text


@pytest.mark.parametrize(
    "alphabet",
    [string.hexdigits[:16], string.ascii_lowercase + string.digits, string.printable[:62] + "+/"],
)
@pytest.mark.parametrize("line", ['API_KEY = "{}"', 'MAPS_KEY = "{}"'])
def test_nearly_every_generated_key_is_masked(alphabet, line):
    chance = random.Random(0)
    keys = ["".join(chance.choices(alphabet, k=40)) for _ in range(200)]
    assert sum(key in screen("a.py", line.format(key)) for key in keys) <= 10


def test_composers_credentials_are_told_from_translations_of_the_same_name():
    with pytest.raises(Skip, match="secret"):
        screen("auth.json", '{"github-oauth": {"github.com": "made-up"}}')
    assert screen("en/auth.json", '{"failed": "Try again"}')


def test_every_quoted_key_is_blanked_even_without_an_end():
    unfinished = PRIVATE_KEY.rpartition("-----END")[0]
    text = f'KEYS = """{unfinished}{PRIVATE_KEY}{PRIVATE_KEY}"""\na_long_name_that_stays = 1\n'
    assert screen("a.py", text) == text.replace("Zebra", " " * 5)


def test_an_exact_search_says_that_masked_values_are_out_of_its_reach(open_engine):
    files = {"db.yml": f"password: {RANDOM}\n", "banner.py": "# ********\nport = 1\n"}
    engine = open_engine(files)
    found = engine.grep(Pattern(RANDOM))
    assert not found.matches
    assert [gap.message for gap in found.gaps] == [
        "Values that look like credentials were not searched, in db.yml."
    ]
    assert not engine.grep(Pattern("port")).gaps
    assert not engine.grep(Pattern(RANDOM), "path:banner.py").gaps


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
