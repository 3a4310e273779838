"""Renders every file of the site."""

from collections.abc import Iterator
from itertools import combinations
from pathlib import Path

from markupsafe import Markup

from vendorprobe import limits
from vendorprobe.errors import VendorprobeError
from vendorprobe.reports import changes, markdown, news
from vendorprobe.reports.escaping import isolated, readable, web_link
from vendorprobe.reports.site import names
from vendorprobe.reports.site.folder import write_site
from vendorprobe.reports.site.tables import tables
from vendorprobe.reports.site.view import SiteView
from vendorprobe.reports.templating import templates_for
from vendorprobe.reports.view import RunView
from vendorprobe.runs.drift.history import History

_PAGES = ("index.html", "claims.html", "compare.html", "changes.html", "method.html", "download.html")
_OTHERS = ("feed.xml", "badge.svg", "icon.svg", "style.css", "filter.js", "sort.js")


def build_site(history: History, out: Path, *, overrides: Path | None = None, url: str = "") -> None:
    """Afterwards `out` holds the new site or, if that fails, the old one."""
    run = RunView(history.newest)
    if len(run.audit.vendors) > limits.COMPARED_VENDORS:
        raise VendorprobeError(f"A site compares at most {limits.COMPARED_VENDORS} vendors. Split the audit.")
    if overrides and not overrides.is_dir():
        raise VendorprobeError(f"The templates folder {overrides} does not exist.")
    site = SiteView(run, history, names.site_address(url))
    write_site(out, _files(run, site, overrides))


def _files(run: RunView, site: SiteView, overrides: Path | None) -> Iterator[tuple[str, str]]:
    html, text = templates_for(overrides, finalize=_printed, autoescape=True), markdown.environment(overrides)
    html.filters.update(slug=names.slug, web_link=web_link, state=changes.state, isolated=isolated)
    html.filters.update(headline=news.headline, outages=news.outages, what_changed=news.what_changed)
    text.filters.update(state=changes.state)
    for templates in (html, text):
        templates.globals.update(
            run=run,
            site=site,
            change_titles=changes.TITLES,
            answer_titles=news.TITLES,
            **{f.__name__: f for f in (names.vendor_page, names.pair_page, names.claim_link, names.answer_link)},
        )
    for name in (*_PAGES, *_OTHERS):
        yield name, html.render(f"{name}.j2", root="", page=name)
    for vendor in run.vendors:
        yield names.vendor_page(vendor.id), html.render("vendor.html.j2", root="../", page="", vendor=vendor)
    for pair in combinations(site.vendors, 2):
        page = names.pair_page(*(vendor.id or "" for vendor in pair))
        yield page, html.render("pair.html.j2", root="../", page="", pair=pair)
    for table in ("matrix", "claims"):
        yield f"data/{table}.html", html.render(f"embed-{table}.html.j2")
        yield f"data/{table}.md", text.render(f"embed-{table}.md.j2")
    yield from ((f"data/{name}", content) for name, content in tables(run, site))


def _printed(value: object) -> str:
    if value is None:
        return ""
    return value if isinstance(value, Markup) else readable(str(value))
