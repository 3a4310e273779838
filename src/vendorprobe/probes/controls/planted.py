"""The `planted` control: the very matcher that gave a zero is shown text in which it must find something."""

from collections.abc import Sequence

from vendorprobe.corpora.evidence import ControlResult
from vendorprobe.corpora.reading import formats
from vendorprobe.corpora.reading.files import Text
from vendorprobe.probes.scan.document import Document
from vendorprobe.probes.scan.terms import Matcher, Term


def plant_terms(matcher: Matcher, terms: Sequence[Term], specimen: str | None) -> ControlResult | None:
    """Every term must match the specimen or, if it is a literal, each of its own spellings."""
    if specimen is None and any(term.regex for term in terms):
        return None
    missed = [term.text for term in terms if not _finds(matcher, term, specimen)]
    planted = "planted spellings" if specimen is None else "the specimen"
    detail = f"“{missed[0]}” was not found in {planted}." if missed else f"Every term was found in {planted}."
    return ControlResult(kind="planted", passed=not missed, detail=detail)


def _finds(matcher: Matcher, term: Term, specimen: str | None) -> bool:
    if specimen is not None:
        return any(matcher.spans(Document(specimen.encode()), term))
    spellings = term.specimens()
    # They are looked for as they are written, so nothing need be hidden in them.
    planted = Document(Text("\n~\n".join(spellings).encode(), formats.BINARY, ""))
    return sum(1 for _ in matcher.spans(planted, term)) >= len(spellings)
