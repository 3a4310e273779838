"""A reply as the text that is searched. Whatever could not be read raises, or comes back as a doubt."""

import re
from email.message import Message
from typing import Literal, NamedTuple

from vendorprobe.corpora.http.exchange import Exchange
from vendorprobe.corpora.reading import pdf
from vendorprobe.corpora.web import html
from vendorprobe.errors import Unavailable

# Raise it with any change here, in html.py or in flattening.py that can change a page's text.
VERSION = "4"
TWIN = "If the page needs JavaScript, use its Markdown twin (often the same address with .md) or the site's llms.txt."

# Browsers read these labels as windows-1252.
_LATIN = ("iso-8859-1", "iso8859-1", "latin1", "latin-1", "us-ascii", "ascii")
_INVISIBLE = re.compile("[\x00\u00ad\u200b\u2060\ufeff]")
_BINARY_TYPES = re.compile(r"(image|audio|video|font)/(?!svg)|application/(x-)?(zip|gzip|tar|wasm|vnd\.(?!.*json))")


class Text(NamedTuple):
    content: str
    # What may be missing from it, and what to do.
    doubt: str | None = None


def is_pdf(exchange: Exchange) -> bool:
    return exchange.media_type == "application/pdf" or exchange.body.startswith(b"%PDF-")


def is_binary(exchange: Exchange) -> bool:
    return bool(_BINARY_TYPES.match(exchange.media_type)) and not is_pdf(exchange)


def decode(exchange: Exchange) -> Text:
    from bs4.dammit import EncodingDetector, UnicodeDammit

    header = Message()
    header["content-type"] = exchange.headers.get("content-type", "")
    meta = EncodingDetector.find_declared_encoding(exchange.body, is_html=True) if exchange.is_html else None
    declared = [label for label in (header.get_content_charset(), meta) if label]
    decoded = UnicodeDammit(exchange.body, user_encodings=[*declared, "utf-8", "cp1252"], exclude_encodings=_LATIN)
    trusted = {*declared, "utf-8", decoded.detector.sniffed_encoding, "cp1252" if {*declared} & {*_LATIN} else None}
    doubt = f"The character encoding of {exchange.url} had to be guessed. Check its text with `explain --text`."
    return Text(decoded.unicode_markup or "", None if decoded.original_encoding in trusted else doubt)


def text_of(exchange: Exchange, extract: Literal["all", "main"] = "all", select: str | None = None) -> Text:
    if select and not exchange.is_html:
        raise Unavailable("empty-scope", f"{exchange.url} is not HTML, so `select` matches nothing. Remove it.")
    content, doubt = _pdf(exchange) if is_pdf(exchange) else decode(exchange)
    if exchange.is_html and not is_pdf(exchange):
        content = _html(content, extract, select)
    elif "\0" in content[:8000] and not is_pdf(exchange):
        raise Unavailable("error", f"{exchange.url} is not HTML, text or PDF. Name a page that is.")
    if not content.strip():
        raise Unavailable("control-failed", f"{exchange.url} has no text. {TWIN}")
    return Text(_INVISIBLE.sub("", content).replace("\r\n", "\n"), doubt)


def _html(markup: str, extract: Literal["all", "main"], select: str | None) -> str:
    body = html.body(markup)
    if body.is_shell:
        return ""
    if select:
        markup = f"<html><body>{html.selected(markup, select)}</body></html>"
        if not (body := html.body(markup)).text:
            raise Unavailable("empty-scope", f"`select` ({select}) matches no text. Has the page been redesigned?")
    if extract == "all":
        return body.text
    if not (main := html.main_content(markup)):
        raise Unavailable("empty-scope", 'No main content was found on the page. Use extract = "all".')
    return main


def _pdf(exchange: Exchange) -> Text:
    """Each page ends in a form feed."""
    read = pdf.text_of(exchange.body)
    advice = f"{exchange.url} is a PDF with {read.hole or 'no text'}, so it was not read whole. Use a text version."
    if not read.text.strip():
        raise Unavailable("too-large" if read.is_too_large else "incomplete", advice)
    return Text(read.text, advice if read.hole else None)
