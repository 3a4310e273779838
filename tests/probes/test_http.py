import pytest

from tests.support.project import verdict
from tests.support.web import Reply, html, redirect

HOME = redirect("/#research")


@pytest.mark.parametrize(
    ("reply", "keys", "expected"),
    [
        (HOME, 'expect = 301\nlocation = "{url}/#research"', ("holds", None, 301)),
        (HOME, 'location = "/#*"', ("holds", None, 301)),
        (HOME, 'expect = 301\nlocation = "/"', ("fails", None, "301 to {url}/#research")),
        (HOME, "location = true", ("measured", None, "{url}/#research")),
        ("here", 'location = "/#*"', ("fails", None, 200)),
        (Reply("", 404), "expect = 200", ("fails", "gone", 404)),
        (Reply("", 404), "expect = 404", ("inconclusive", "no-control", None)),
        (Reply("", 404), 'expect = 404\ncontrol = "{url}/ok"', ("holds", None, 404)),
        (Reply("", 404), 'expect = 404\ncontrol = "{url}/no"', ("inconclusive", "control-failed", None)),
        (Reply("", 403), "expect = 403", ("holds", None, 403)),
        (Reply("", 403), "expect = 200", ("inconclusive", "blocked", None)),
        (Reply("", 429, {"Retry-After": 999}), "expect = 404", ("inconclusive", "rate-limited", None)),
        (Reply("", 501), "expect = {{ at_least = 400 }}", ("inconclusive", "unreachable", None)),
        (html("", "<title>Just a moment...</title>"), "expect = 200", ("inconclusive", "blocked", None)),
    ],
)
def test_the_first_reply_is_judged(project, web, reply, keys, expected):
    web.pages |= {"/docs/page": reply, "/ok": "fine"}
    result = project.check(f'probe = "http"\n{keys.format(url=web.url)}', corpus=web.page())
    assert verdict(result) == tuple(each.format(url=web.url) if isinstance(each, str) else each for each in expected)
    assert not web.asked("/")
