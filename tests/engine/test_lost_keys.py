"""A route that is renamed or moved leaves its callers behind."""

import pytest

from tests.support import commit_all

API = {
    "pyproject.toml": "[tool.pytest.ini_options]\n",
    "app/main.py": """\
from fastapi import FastAPI
from app.users import router
app = FastAPI()
app.include_router(router, prefix="/api")
""",
    "app/users.py": """\
from fastapi import APIRouter
router = APIRouter()

@router.get("/orders")
def orders():
    return []
""",
    "web/api.ts": "export const load = () => fetch('/api/orders');\n",
    "tests/test_checkout.py": "def test_it(client):\n    client.get('/api/orders')\n",
    "tests/test_users.py": "def test_nothing(): ...\n",
}
SITE = {
    "shop/urls.py": """\
from django.urls import path
from shop import views
urlpatterns = [path("merge/", views.merge, name="tags.merge")]
""",
    "shop/views.py": "def merge(request): ...\n",
    "tests/test_tags.py": """\
from django.urls import reverse
def test_it(client):
    client.get(reverse("tags.merge"))
""",
}


def edited(engine, path, old, new):
    file = engine.root / path
    file.write_text(file.read_text("utf-8").replace(old, new), "utf-8")
    engine.catch_up("links")
    return engine.diff_impact()


@pytest.mark.parametrize(
    ("path", "old", "new"),
    [
        ("app/users.py", "/orders", "/purchases"),
        ("app/users.py", "router.get", "router.post"),
        ("app/main.py", "/api", "/shop/v2"),
    ],
)
def test_a_changed_address_breaks_its_requests(open_engine, path, old, new):
    engine = open_engine(API)
    commit_all(engine.root)
    found = edited(engine, path, old, new)
    assert {(use.path, use.target_name) for use in found.broken} == {
        ("tests/test_checkout.py", "GET /api/orders"),
        ("web/api.ts", "GET /api/orders"),
    }
    assert "tests/test_checkout.py" in [test.path for test in found.tests]


def test_a_request_that_followed_is_not_broken(open_engine):
    engine = open_engine(API)
    commit_all(engine.root)
    edited(engine, "web/api.ts", "/orders", "/purchases")
    found = edited(engine, "app/users.py", "/orders", "/purchases")
    assert [use.path for use in found.broken] == ["tests/test_checkout.py"]


@pytest.mark.parametrize(
    ("old", "broken"), [("tags.merge", ["tests/test_tags.py"]), ("merge/", [])]
)
def test_a_use_by_name_breaks_only_with_the_name(open_engine, old, broken):
    engine = open_engine(SITE)
    commit_all(engine.root)
    found = edited(engine, "shop/urls.py", old, "other")
    assert [use.path for use in found.broken] == broken
    assert [test.path for test in found.tests] == ["tests/test_tags.py"]
