"""What a page holds besides its text: its links, its frames, and the signs that a script has yet to fill it."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from typing import Any
from urllib.parse import parse_qs, urlsplit

from lxml import etree

from vendorprobe.corpora.http.exchange import Exchange, resolve
from vendorprobe.corpora.web import payload
from vendorprobe.corpora.web.content import MUCH_PROSE, Content, text_in
from vendorprobe.corpora.web.names import route_of, site_of
from vendorprobe.corpora.web.shell import waits_for_script
from vendorprobe.corpora.web.switcher import version_list
from vendorprobe.corpora.web.tabs import folded
from vendorprobe.corpora.web.text import decode, is_binary, is_pdf

# Pictures, sound, archives, programs, and what a page is built from.
_NO_PAGE = re.compile(
    r"\.(png|jpe?g|gif|webp|avif|bmp|ico|svg|tiff?|mp[34]|m4[av]|wav|ogg|mov|webm|woff2?|ttf|otf|css|rss|atom|inv"
    r"|(js|css)\.map"
    r"|zip|t?gz|bz2|xz|zst|7z|tar|whl|jar|dmg|pkg|exe|msi|deb|rpm|apk|wasm|epub)$"
    # A feed. Deeper in a site, such a name without a suffix is as likely a page's.
    r"|/(rss|atom|feed)\.xml$|^(/blog|/news)?/(rss|atom|feed)$"
    # Sphinx's copy of each page's source, and Cloudflare's own addresses.
    r"|/_sources/|^/cdn-cgi/",
    re.I,
)
_PLAYER = re.compile(r"(^|\.)(youtube(-nocookie)?|vimeo|loom|wistia|vidyard|spotify|soundcloud)\.(com|net)$")
_UNSEEN = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden")
_FRAME_SOURCES = {"iframe": ("data-src", "src"), "frame": ("src",), "embed": ("src",), "object": ("data",)}
_FENCE = re.compile(r"^ *(```|~~~).*?(^ *\1|\Z)", re.M | re.S)
_MARKDOWN_LINK = re.compile(r"""\]\(<?([^\s()<>]+)|\bhref=["']([^"'\s]+)|^\[[^\]^\n]+\]: *(\S+)""", re.M)


@dataclass(frozen=True)
class Outline:
    """All addresses are absolute."""

    links: tuple[str, ...] = ()
    frames: tuple[str, ...] = ()
    # The HTML of frames that have no address.
    inline_frames: tuple[str, ...] = ()
    # The Markdown form that the page names.
    twin: str | None = None
    # The list from which a script builds a menu of versions.
    versions: str | None = None
    asks_password: bool = False
    # Whether it has little else.
    is_locked: bool = False
    # Whether a script has yet to fill the page, and whether it has no text of its own until then.
    waits: bool = False
    is_shell: bool = False
    # The labels of tabs and sections that have no content yet.
    folded: tuple[str, ...] = ()
    # Text that the page's scripts carry, and whether they also carry what is folded.
    shipped: str = ""
    ships_folded: bool = False

    @property
    def is_plain(self) -> bool:
        """Whether the page's own text is all there is."""
        return not (self.frames or self.inline_frames or self.waits or self.folded or self.shipped)


def outline_of(reply: Exchange, *, rendered: bool) -> Outline:
    """Of any reply. `rendered` says that its scripts have run."""
    if is_pdf(reply) or is_binary(reply):
        return Outline()
    text = decode(reply).content
    if reply.is_html:
        return html_outline(reply.url, text, rendered=rendered)
    links = ("".join(found) for found in _MARKDOWN_LINK.findall(_FENCE.sub("", text)))
    return Outline(links=_pages(reply.url, links))


def html_outline(url: str, markup: str, *, rendered: bool) -> Outline:
    parser = etree.HTMLParser(encoding="utf-8", huge_tree=True, remove_comments=True, collect_ids=False)
    # A browser shows what follows these end tags, and the parser would drop it.
    root: Any = etree.fromstring(
        markup.replace("</body>", "").replace("</html>", "").encode(errors="replace") or b" ", parser
    )
    if root is None:
        return Outline()
    base = resolve(url, next(iter(root.xpath("/html/head/base/@href")), ""))
    hrefs = [*root.xpath("//a/@href", smart_strings=False), *(area.get("href", "") for area in root.iter("area"))]
    # A menu of versions or languages.
    hrefs += [
        value for option in root.iter("option") if re.match(r"https?://|\.{0,2}/\w", value := option.get("value", ""))
    ]
    routes = _routes(base, hrefs, root) if rendered else ()
    frames = [frame for frame in root.iter(*_FRAME_SOURCES) if _shows_text(frame, base)]
    sources = [_source(frame) for frame in frames if not frame.get("srcdoc")]
    twins = [link.get("href", "") for link in root.iter("link") if link.get("type") == "text/markdown"]
    asks_password = _has_password_field(root)
    links, framed = (*_pages(base, hrefs), *routes), _framed(base, sources)
    inline_frames = tuple(filter(None, (frame.get("srcdoc") for frame in frames)))

    content = Content(root, markup)
    closed = folded(content) if not rendered else None
    waits = waits_for_script(content, rendered=rendered)
    labels = closed.labels if closed else ()
    is_suspect = waits or bool(labels) or bool(closed and closed.may_be_more)
    return Outline(
        links=links,
        frames=framed,
        inline_frames=inline_frames,
        twin=resolve(base, twins[0]) if twins else None,
        versions=version_list(base, content.scripts),
        asks_password=asks_password,
        # `Content` has taken out the menus and dialogs, where any page may have such a field.
        is_locked=asks_password and content.prose < MUCH_PROSE and _has_password_field(root),
        waits=waits,
        is_shell=waits and not content.prose,
        folded=labels,
        shipped="" if rendered else payload.shipped_text(content.scripts, everything=is_suspect),
        ships_folded=bool(labels) and payload.carries_tabs(content.scripts, labels, text_in(root)),
    )


def _has_password_field(root: Any) -> bool:
    return any(field.get("type") == "password" for field in root.iter("input"))


def _pages(base: str, links: Iterable[str]) -> tuple[str, ...]:
    """The web addresses among them that may hold text, without fragments."""
    distinct = dict.fromkeys(link.partition("#")[0].strip() for link in links)
    folder = resolve(base, ".")
    urls = (_page(base if link.startswith("?") else folder, link) for link in distinct if link)
    return tuple(dict.fromkeys(filter(None, urls)))


@lru_cache(maxsize=20_000)
def _page(base: str, link: str) -> str | None:
    """Most of a page's links are those of its neighbours."""
    url = resolve(base, link)
    return url if url.startswith(("http://", "https://")) and not _NO_PAGE.search(urlsplit(url).path) else None


def _routes(base: str, hrefs: list[str], root: Any) -> tuple[str, ...]:
    """A route whose query only names an element of this page is a place on it."""
    urls = [resolve(base, href) for href in dict.fromkeys(hrefs) if route_of(href)]
    ids = set(root.xpath("//@id")) if urls else set()
    routes = []
    for url in urls:
        address, _, route = url.partition("#")
        name, _, query = route.partition("?")
        is_place = list(parse_qs(query)) == ["id"] and parse_qs(query)["id"][0] in ids
        routes.append(f"{address}#{name}" if is_place else url)
    return tuple(url for url in routes if url.startswith(("http://", "https://")))


def _source(frame: Any) -> str:
    return next(filter(None, map(frame.get, _FRAME_SOURCES[frame.tag])), "")


def _shows_text(frame: Any, base: str) -> bool:
    """A tracker's frame is invisible, and a player's shows a film. A page may size its own frame once it loads."""
    is_foreign = site_of(resolve(base, _source(frame))) != site_of(base)
    is_tiny = {frame.get("width"), frame.get("height")} & {"0", "1"} and (is_foreign or not frame.get("onload"))
    is_film = is_foreign and re.search(r"encrypted-media|picture-in-picture", frame.get("allow", ""))
    is_media = re.match(r"image/(?!svg)|video/|audio/", frame.get("type", ""))
    is_unseen = _UNSEEN.search(frame.get("style", "")) or next(frame.iterancestors("noscript"), None) is not None
    return not (is_tiny or is_film or is_media or is_unseen)


def _framed(base: str, sources: list[str]) -> tuple[str, ...]:
    """Unlike a picture's, the text of a drawing in a frame can be selected and searched."""
    addresses = (resolve(base, source.partition("#")[0].strip()) for source in sources)
    drawings = (url for url in addresses if re.fullmatch(r"https?://[^?]+\.svg(\?.*)?", url, re.I))
    return tuple(url for url in dict.fromkeys((*_pages(base, sources), *drawings)) if not _is_player(url))


def _is_player(url: str) -> bool:
    return bool(_PLAYER.search(urlsplit(url).hostname or ""))
