"""When two addresses are the same page, and what a page is called in a corpus."""

import re
from typing import NamedTuple
from urllib.parse import parse_qsl, unquote, urlsplit

from vendorprobe.corpora.http.exchange import host_of


class Key(NamedTuple):
    """The same for all forms of a page, such as its HTML and its Markdown."""

    site: str
    name: str
    query: str
    route: str


def key_of(url: str) -> Key:
    return Key(site_of(url), page_name(url), urlsplit(url).query, route_of(url))


def site_of(url: str) -> str:
    return host_of(url).removeprefix("www.")


def page_name(url: str) -> str:
    """The same for a page's path with a final slash, an index file, or the ending of one of its forms."""
    return re.sub(r"(/index)?(\.html?)?(\.mdx?)?/*$", "", unquote(urlsplit(url).path), count=1)


def route_of(url: str) -> str:
    """A fragment by which a script chooses the page to show, such as `#/guide`. Empty for any other."""
    fragment = url.partition("#")[2]
    return f"#{fragment}" if re.match(r"!?/.", fragment) else ""


def path_of(url: str) -> str:
    parts = urlsplit(url)
    return (unquote(parts.path) or "/") + (f"?{parts.query}" if parts.query else "")


def folder_of(url: str) -> str:
    """Without a final slash, as `page_name` gives it."""
    return unquote(urlsplit(url).path).rpartition("/")[0]


def is_below(url: str, folder: str) -> bool:
    return f"{page_name(url)}/".startswith(f"{folder}/")


def is_markdown(url: str) -> bool:
    return urlsplit(url).path.endswith((".md", ".mdx"))


def is_other_page(asked: str, reached: str) -> bool:
    """Whether a redirect left the page. One that only adds to the query, such as a language, did not."""
    before, after = (set(parse_qsl(urlsplit(url).query, keep_blank_values=True)) for url in (asked, reached))
    return page_name(asked) != page_name(reached) or not before <= after


def are_namesakes(one: str, other: str) -> bool:
    """Of two addresses with one key: `api.html` and `api/` can be two pages, though `api` may be either."""
    return {_spelling(one), _spelling(other)} == {"file", "folder"}


def _spelling(url: str) -> str:
    path = urlsplit(url).path
    if re.search(r"/(index\.html?)?$", path):
        return "folder"
    return "file" if path.endswith((".html", ".htm")) else "bare"


def html_twins(url: str) -> list[str]:
    """Where the page of a Markdown file may be, the likeliest first."""
    bare = re.sub(r"\.mdx?(?=\?|$)", "", url, count=1)
    if bare.endswith(("/index", "/index.html")):
        return [bare.rpartition("/")[0] + "/"]
    return [bare] if bare.endswith(".html") or "?" in bare else [bare, f"{bare}.html"]
