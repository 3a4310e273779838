"""An article, from a file or the web, as its quotations. Marks inside code open none."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path
from urllib.parse import urlsplit

from vendorprobe import limits
from vendorprobe.cli.authoring import latex, markup
from vendorprobe.cli.authoring.blocks import between_edges, without_bylines
from vendorprobe.cli.authoring.quotations import Paragraph, Quotation, quotations
from vendorprobe.cli.authoring.scratch import scratch_access, scratch_audit
from vendorprobe.corpora.access import Settings
from vendorprobe.corpora.http.exchange import Exchange
from vendorprobe.corpora.reading import pages
from vendorprobe.corpora.reading.rendition import Lens, render
from vendorprobe.corpora.web import text
from vendorprobe.corpora.web.fetcher import Fetcher
from vendorprobe.errors import Unavailable, VendorprobeError

_TYPES = {
    **dict.fromkeys((".md", ".markdown", ".mdx"), "text/markdown"),
    **dict.fromkeys((".html", ".htm", ".xhtml"), "text/html"),
}
# As TeX's users also write in plain text.
_TYPED_MARKS = re.compile(r"``([^`]{1,5000}?)''")


def read_article(article: str, timeout: float) -> list[Quotation]:
    try:
        reply = _fetch(article, timeout) if re.match(r"https?://", article) else _open(article)
        paragraphs = without_bylines(between_edges(_paragraphs(reply)))
        found = list(islice(chain.from_iterable(map(quotations, paragraphs)), limits.QUOTATIONS + 1))
    except Unavailable as error:
        raise VendorprobeError(f"{article} can't be read ({error.reason}). {error.advice}") from None
    if len(found) > limits.QUOTATIONS:
        raise VendorprobeError(f"{article} has more than {limits.QUOTATIONS:,} quotations. Check it in parts.")
    return [
        replace(each, text=markup.with_marks(each.text), parts=tuple(map(markup.with_marks, each.parts)))
        for each in found
    ]


def _fetch(url: str, timeout: float) -> Exchange:
    audit = scratch_audit({"corpora": {"article": {"kind": "page", "url": url}}}, Path())
    with scratch_access(audit, Settings(timeout=timeout), lambda message: None) as access:
        reply = Fetcher(access.visit("article"), limits.ARTICLE_BYTES).follow(url).reply
    reply.require_page()
    return reply


def _open(name: str) -> Exchange:
    """As the reply that a server would give for it, so that both are read alike."""
    try:
        with Path(name).open("rb") as file:
            body = file.read(limits.ARTICLE_BYTES + 1)
    except OSError as error:
        raise VendorprobeError(f"{name}: {error.strerror}. Name a Markdown, HTML or text file, or a URL.") from None
    if len(body) > limits.ARTICLE_BYTES:
        raise VendorprobeError(f"{name} is larger than {limits.ARTICLE_BYTES // limits.MIB} MiB. Check it in parts.")
    if not body.strip():
        raise VendorprobeError(f"{name} is empty.")
    return Exchange(name, {}, 200, {"content-type": _TYPES.get(Path(name).suffix.lower(), "")}, body)


def _paragraphs(reply: Exchange) -> Iterator[Paragraph]:
    # Raises unless there is text, so that an unreadable article never passes for one with no quotations.
    content, doubt = text.text_of(reply)
    if doubt:
        cause = "is a PDF that can't be read whole" if text.is_pdf(reply) else "is not UTF-8"
        raise VendorprobeError(f"{reply.url} {cause}. Save it as UTF-8 text, Markdown or HTML.")
    if reply.is_html:
        return markup.of_html(text.decode(reply).content)
    content = content.replace("\r", "\n")
    if urlsplit(reply.url).path.lower().endswith((".tex", ".ltx")) or "\\begin{document}" in content:
        return _plain(latex.prose(content))
    if text.is_pdf(reply):
        steps = pages.without_heads, pages.closed_up, pages.Hyphens(), pages.Hyphens().joined
        mended = render(content.encode(), Lens(steps))
        return iter([Paragraph(mended.data.decode() if mended else content)])
    suffix = Path(urlsplit(reply.url).path).suffix.lower()
    if "text/markdown" in (reply.media_type, _TYPES.get(suffix)):
        return markup.of_markdown(content, is_mdx=suffix == ".mdx")
    return _plain(_TYPED_MARKS.sub(r"“\1”", content))


def _plain(content: str) -> Iterator[Paragraph]:
    line = 1
    for block in re.split(r"(\n\s*\n)", content):
        yield Paragraph(block, line)
        line += block.count("\n")
