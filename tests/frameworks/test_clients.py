"""Which calls count as requests to the project's own routes, and how surely."""

import pytest

from tests.frameworks.support import App

API = """\
from fastapi import FastAPI
app = FastAPI()
@app.get("/v1/charges")
def charges(): ...
"""


@pytest.mark.parametrize(
    ("code", "doubt"),
    [
        ('async def test_it(ac): await ac.get("/v1/charges")', ""),
        ('def test_it(as_admin): as_admin.get("/v1/charges")', ""),
        ('def test_it(c):\n    for u in ["/v1/charges"]: c.get(u)', "?"),
        ('def test_it(client): check(client, "/v1/charges")', "?"),
    ],
)
def test_a_client_in_a_test_may_have_any_name(tmp_path, code, doubt):
    app = App(tmp_path, {"api.py": API, "tests/test_it.py": code})
    line = code.count("\n") + 1
    assert app.users("api.py", "charges", "tests") == [f"tests/test_it.py:{line}{doubt}"]


@pytest.mark.parametrize(
    ("host", "expected"),
    [
        ("api.{region}.stripe.com", []),
        ("localhost.stripe.com", []),
        ("billing:8080", ["pay.py:2?"]),
        ("localhost:{region}", ["pay.py:2?"]),
    ],
)
def test_a_server_mostly_calls_other_servers(tmp_path, host, expected):
    code = f'import requests\ndef pay(region): requests.get(f"https://{host}/v1/charges")\n'
    assert (
        App(tmp_path, {"api.py": API, "pay.py": code}).users("api.py", "charges", "pay") == expected
    )
