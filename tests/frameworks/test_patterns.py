import pytest

from cardinal.frameworks.routes.patterns import from_braces, from_colons, from_regex
from cardinal.linking.urls import RouteTable


@pytest.mark.parametrize(
    ("found", "expected"),
    [
        (from_regex(r"^a/(?P<id>\d+)(?:/edit)?/$"), "a/{id:int}/edit/ a/{id:int}/"),
        (from_regex(r"/files(?P<path>(?:/[^/]+)+|/?)\.zip"), "/files/{*path}.zip"),
        (from_regex(r"/a/[\w-]+/b\.json"), "/a/{value}/b.json"),
        (from_regex("/a/(b"), "/a/{value}"),
        (from_braces("/a/{id:[0-9]{2}}/{page=1}/**"), "/a/{id:int}/{page?}/{*rest}"),
        (from_braces("/a/{$}"), "/a/"),
        (from_colons(r"/a/:id(\d+)/*rest"), "/a/{id:int}/{*rest}"),
        (from_colons("/a{/:id}", optional="{}"), "/a/{id} /a"),
        (from_colons("/a(/:b(/:c))", optional="()"), "/a/{b}/{c} /a/{b} /a"),
    ],
)
def test_each_syntax_becomes_the_common_form(found, expected):
    assert found == expected.split()


ROUTES = ["GET /", "GET /{*page}", "GET /api/config", "GET /api/audio/config", "GET /a/{id}/tags"]


@pytest.mark.parametrize(
    ("url", "routes", "is_exact"),
    [
        ("/", ["GET /"], True),
        ("{}/audio/config", ["GET /api/audio/config"], True),
        ("{}/config", ["GET /api/audio/config", "GET /api/config"], True),
        ("{}/tags", ["GET /a/{id}/tags"], False),
        ("/tags", [], True),
        ("/en/api/config", ["GET /api/config"], False),
    ],
)
def test_a_base_that_is_not_known_is_never_settled_by_its_length(url, routes, is_exact):
    assert RouteTable(ROUTES).match("GET", url) == (tuple(routes), is_exact)
