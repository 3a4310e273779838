"""Reads one llms.txt or sitemap into the pages and the further listings that it names."""

import re
from dataclasses import dataclass, replace
from urllib.parse import urlsplit

from lxml import etree
from markdown_it import MarkdownIt

from vendorprobe import limits
from vendorprobe.corpora.http.bodies import inflate
from vendorprobe.corpora.http.exchange import Exchange, resolve
from vendorprobe.corpora.web.text import decode
from vendorprobe.errors import Unavailable

_SITEMAP = re.compile(r"/sitemap[^/]*\.xml(\.gz)?$")
_INDEX = re.compile(rf"/llms\.txt$|/_llms/|{_SITEMAP.pattern}")
_ADDRESS, _ADDRESS_BY_ITSELF = re.compile(r"https?://\S+"), re.compile(r"(?:^|(?<=: ))https?://\S+")
_CUT_NOTE = re.compile(r"truncat|omitted|cut (short|off)|character limit|not (shown|listed|included)|more pages", re.I)
# Mintlify stops a generated index at 100,000 characters.
_CUT_LENGTHS = range(99_000, 100_500)


class NotAListing(Unavailable):
    def __init__(self, url: str) -> None:
        super().__init__("error", f"{url} is not an llms.txt or a sitemap. Check `url`.")


@dataclass(frozen=True)
class Listing:
    pages: tuple[str, ...]
    listings: tuple[str, ...]
    is_sitemap: bool
    # Whether it names only some of the pages that it was meant to.
    is_partial: bool = False


def read_listing(reply: Exchange) -> Listing:
    if reply.body.startswith(b"\x1f\x8b"):
        try:
            reply = replace(reply, body=inflate(reply.body, "gzip", limits.DOCUMENT_BYTES))
        except ValueError:
            reply = replace(reply, fault="incomplete")
        reply = replace(reply, fault="too-large") if len(reply.body) > limits.DOCUMENT_BYTES else reply
        reply.require_page()
    text = decode(reply).content.strip()
    if text.startswith("<") and re.search(r"<(\w+:)?(urlset|sitemapindex)[\s/>]|<!ENTITY", text[:10_000]):
        return _sitemap(reply.url, text)
    if re.match(r"<(!doctype|html|head|body|\?xml)", text, re.I) or not text:
        raise NotAListing(reply.url)
    return llms_txt(reply.url, text)


def _sitemap(url: str, text: str) -> Listing:
    if "<!ENTITY" in text:
        raise Unavailable("error", f"The sitemap {url} declares XML entities, which are not expanded. Name another.")
    parser = etree.XMLParser(resolve_entities=False, no_network=True, encoding="utf-8")
    try:
        root = etree.fromstring(text.encode(), parser)
    except etree.XMLSyntaxError:
        raise Unavailable("incomplete", f"The sitemap {url} is cut short or is not valid XML. Run again.") from None
    pages, listings = (
        tuple(resolve(url, loc.text) for loc in root.iterfind(f"{{*}}{tag}/{{*}}loc") if loc.text and loc.text.strip())
        for tag in ("url", "sitemap")
    )
    translations = (resolve(url, link.get("href", "")) for link in root.iterfind("{*}url/{*}link[@hreflang][@href]"))
    # Some generators list a further sitemap as if it were a page.
    nested = dict.fromkeys(page for page in pages if _SITEMAP.search(urlsplit(page).path))
    pages = tuple(page for page in dict.fromkeys((*pages, *translations)) if page not in nested)
    return Listing(pages, (*listings, *nested), is_sitemap=True)


class _EveryLink(MarkdownIt):
    def validateLink(self, url: str) -> bool:
        """A `file:` link has to be seen in order to be refused."""
        return True


def llms_txt(url: str, text: str) -> Listing:
    links: list[str] = []
    unparsed = False
    for block in _EveryLink("commonmark", {"html": False}).disable(["code", "backticks"]).parse(text):
        depth = 0
        # An item of a list is there to name a page. In prose or beside a link, an address may be an API's.
        is_an_item = block.level > 1 and not any(token.tag == "a" for token in block.children or ())
        address = _ADDRESS if is_an_item else _ADDRESS_BY_ITSELF
        for token in block.children or ():
            if token.tag == "a":
                depth += token.nesting
            if token.type == "link_open":
                links.append(str(token.attrs["href"]))
            elif token.type == "text" and not depth:
                unparsed |= "](" in token.content
                links += [found.rstrip(".,:;)") for found in address.findall(token.content)]
    targets = [resolve(url, link) for link in links if link and not re.match(r"#|mailto:|tel:", link)]
    nested = dict.fromkeys(target for target in targets if _INDEX.search(urlsplit(target).path))
    last_lines = [line for line in text[-1000:].split("\n")[-4:] if not re.match(r"\s*[-*] +\[.*\]\(.*\)", line)]
    is_cut = len(text) in _CUT_LENGTHS or any(_CUT_NOTE.search(line) for line in last_lines)
    is_cut |= bool(re.search(r"^\s*[-*] +\[[^\]\n]*\]?\Z", text[-1000:], re.M))
    pages = tuple(target for target in targets if target not in nested)
    return Listing(pages, tuple(nested), is_sitemap=False, is_partial=is_cut or unparsed)
