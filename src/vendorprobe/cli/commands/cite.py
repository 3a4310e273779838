"""`vendorprobe cite`."""

from typing import Annotated

import typer

from vendorprobe import limits
from vendorprobe.cli import output
from vendorprobe.cli.authoring import citations
from vendorprobe.cli.authoring.article import read_article
from vendorprobe.cli.authoring.cite import cite_quotations
from vendorprobe.cli.authoring.grep import searchable
from vendorprobe.cli.authoring.scratch import scratch_access
from vendorprobe.cli.options import AuditOption, Json, Mirrors, OnlyCorpora, Timeout
from vendorprobe.corpora.access import Settings, find_mirrors
from vendorprobe.reports.wording import plural
from vendorprobe.runs.load import load_audit


def cite(
    article: Annotated[
        str, typer.Argument(metavar="ARTICLE", help="A Markdown, HTML, LaTeX, text or PDF file, or a URL.")
    ],
    audit: AuditOption = None,
    only: OnlyCorpora = None,
    min_words: Annotated[int, typer.Option(min=1, metavar="N", help="Leave out shorter quotations.")] = 2,
    mirrors: Mirrors = None,
    timeout: Timeout = limits.TIMEOUT_SECONDS,
    json: Json = False,
) -> None:
    """List an article's quotations: checked by a claim, found, nearly found, or not. Exits 1 unless all are checked."""
    loaded = load_audit(audit)
    corpora, quoted = searchable(loaded, only or ()), read_article(article, timeout)
    kept = [each for each in quoted if each.unclosed or each.words >= min_words]
    settings = Settings(mirrors=find_mirrors(mirrors), timeout=timeout)
    with output.progress("Searching") as say, scratch_access(loaded, settings, say) as access:
        found = cite_quotations(kept, corpora, access)
    if json:
        output.show_json(citations.as_json(found, loaded))
    else:
        output.show(citations.listing(found, loaded), wrap=False)
    if short := len(quoted) - len(kept):
        output.warn([f"Left out {plural(short, 'quotation')} of under {min_words} words. See --min-words."])
    if not kept:
        output.warn([f"No quotation was seen in {article}, so nothing was checked. Is each between quotation marks?"])
    raise typer.Exit(0 if kept and all(each.status == "checked" for each in found.citations) else 1)
