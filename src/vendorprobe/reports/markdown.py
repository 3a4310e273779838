"""`report.md`. Every value that a Markdown template prints is escaped, unless a filter here made it."""

import textwrap
from pathlib import Path

from vendorprobe.corpora.evidence import Excerpt, Hit
from vendorprobe.reports import wording
from vendorprobe.reports.escaping import fenced, for_markdown, web_link
from vendorprobe.reports.templating import Templates, templates_for
from vendorprobe.reports.view import RunView
from vendorprobe.runs.record.model import Record

_CONTEXT = 90


class Markdown(str):
    """Text that is already Markdown."""


def _escape(value: object) -> str:
    return value if isinstance(value, Markdown) else for_markdown("" if value is None else str(value))


def _link(text: str, url: str | None) -> Markdown:
    return Markdown(f"[{for_markdown(text)}]({target})" if (target := web_link(url)) else for_markdown(text))


def _place(hit: Hit) -> Markdown:
    return _link(wording.location(hit), hit.url)


def _passage(excerpt: Excerpt) -> Markdown:
    before, after = excerpt.before[-_CONTEXT:], excerpt.after[:_CONTEXT]
    gaps = [" " if edge.isspace() else "" for edge in (before[-1:], after[:1])]
    # <b>, because ** doesn't close inside a word or after punctuation.
    marked = f"{gaps[0]}<b>{for_markdown(excerpt.match)}</b>{gaps[1]}"
    return Markdown(f"…{for_markdown(before)}{marked}{for_markdown(after)}…")


def _block(text: str) -> Markdown:
    """Indented, to stay inside a list."""
    return Markdown(textwrap.indent(fenced(text.strip()), "    "))


def environment(overrides: Path | None = None) -> Templates:
    templates = templates_for(overrides, finalize=_escape)
    templates.filters.update(block=_block, link=_link, place=_place, passage=_passage)
    return templates


def render_report(record: Record) -> str:
    return environment().render("report.md.j2", run=RunView(record))
