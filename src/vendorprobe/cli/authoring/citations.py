"""What `cite` found, for the terminal and as JSON, with the claims to paste."""

from collections import Counter
from collections.abc import Iterator

from rich.text import Text

from vendorprobe.audit.model import Audit
from vendorprobe.audit.snippets import fresh_id, toml_tables
from vendorprobe.cli.authoring.cite import Citation, Citations, CitationStatus
from vendorprobe.reports import wording
from vendorprobe.reports.changes import marked_difference
from vendorprobe.reports.terminal.style import text

_TITLES: dict[CitationStatus, str] = {
    "checked": "checked by a claim",
    "elided": "with an ellipsis that may change the sense",
    "found": "found but in no claim",
    "near": "nearly found",
    "nowhere": "found nowhere",
    "unsearched": "not found in what could be read",
    "unclosed": "never closed",
}


def listing(found: Citations, audit: Audit) -> Iterator[Text]:
    claims = _claims(found, audit)
    for status, title in _TITLES.items():
        group = [each for each in found.citations if each.status == status]
        if group:
            yield text(f"{title.capitalize()} ({len(group)})", "bold")
        for each in group:
            line = f"line {each.quotation.line}: " if each.quotation.line else ""
            yield Text("  ") + text(f"{line}“{each.quotation.text}”")
            yield from (Text("    ") + text(detail, "dim") for detail in _details(each))
            yield from (Text(f"    {line}") for line in claims.get(each, "").splitlines())
    if found.unread:
        yield text("Not searched, or not all of it", "bold yellow")
    for why in dict.fromkeys(found.unread.values()):
        yield Text("  ") + text(f"{', '.join(name for name in found.unread if found.unread[name] == why)}: {why}")
    counts = Counter(each.status for each in found.citations)
    parts = ", ".join(f"{counts[status]} {title}" for status, title in _TITLES.items() if counts[status])
    total = wording.plural(len(found.citations), "quotation")
    yield text(f"{total}: {parts}." if parts else f"{total}.", "bold")


def as_json(found: Citations, audit: Audit) -> dict[str, object]:
    claims = _claims(found, audit)
    quotations = [
        {
            "text": each.quotation.text,
            "line": each.quotation.line,
            "status": each.status,
            "claims": each.claims,
            "left_out": each.left_out,
            "corpus": each.corpus,
            "hit": each.hit and each.hit.model_dump(mode="json", exclude_defaults=True),
            "difference": _difference(each),
            "claim": claims.get(each),
        }
        for each in found.citations
    ]
    return {"quotations": quotations, "searched": found.searched, "unread": found.unread}


def _details(citation: Citation) -> Iterator[str]:
    if citation.claims:
        yield wording.value(list(citation.claims))
    yield from (f"Left out: “{words}”" for words in citation.left_out)
    if citation.status == "elided" and not citation.left_out:
        yield "No claim has all its parts in their order. Quote the whole passage in one, to show what is left out."
    if citation.hit:
        yield f"{citation.corpus}: {wording.location(citation.hit)} {citation.hit.url or ''}"
    yield from filter(None, [_difference(citation)])


def _difference(citation: Citation) -> str | None:
    excerpt = citation.hit.excerpt if citation.hit and citation.status == "near" else None
    return marked_difference(citation.quotation.text, excerpt.match) if excerpt else None


def _claims(found: Citations, audit: Audit) -> dict[Citation, str]:
    """One for each wording, however often the article quotes it."""
    taken, claims = set(audit.claims), {}
    first = {each.text: each for each in reversed(found.citations) if each.status == "found"}
    for each in reversed(first.values()):
        taken.add(name := fresh_id(each.text or "", taken))
        keys = {"says": f"It says “{each.text}”", "probe": "quote", "corpus": each.corpus, "text": each.text}
        claims[each] = toml_tables({"claims": {name: keys}})
    return claims
