"""Sorts an article's quotations: checked by a claim, found in a corpus, nearly found, or found nowhere."""

from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import Literal, cast

from vendorprobe.audit.expect import Expect
from vendorprobe.audit.model import Audit, Claim
from vendorprobe.cli.authoring.omissions import omission
from vendorprobe.cli.authoring.quotations import Quotation
from vendorprobe.corpora.access import Access
from vendorprobe.corpora.evidence import Hit
from vendorprobe.corpora.interface import CorpusKind, View
from vendorprobe.errors import DamagedCopy, Unavailable
from vendorprobe.probes.inquiry import OpenCorpus
from vendorprobe.probes.registry import PROBES
from vendorprobe.probes.scan.coverage import account
from vendorprobe.probes.text.edges import is_quoted_in
from vendorprobe.probes.text.finder import QuoteFinder
from vendorprobe.probes.text.passages import NearestPassage
from vendorprobe.probes.text.prose import normalise, without_markup

# `unsearched` takes the place of `nowhere` when some corpus could not be read whole.
CitationStatus = Literal["checked", "elided", "found", "near", "nowhere", "unsearched", "unclosed"]

# Below this, out of 100, a passage is another sentence rather than a misquotation.
_NEAR = 78
# American style puts the article's own punctuation inside the marks.
_TRAILING = ",.;:"
_WORKERS = 8


@dataclass(frozen=True)
class Citation:
    quotation: Quotation
    status: CitationStatus
    claims: tuple[str, ...] = ()
    # The words that were found: the quotation, perhaps without its last punctuation mark.
    text: str | None = None
    corpus: str | None = None
    hit: Hit | None = None
    # What its ellipses leave out, where a claim shows that.
    left_out: tuple[str, ...] = ()


@dataclass
class Citations:
    citations: list[Citation]
    searched: list[str] = field(default_factory=list)
    # Why a corpus was not searched, or not all of it.
    unread: dict[str, str] = field(default_factory=dict)


def cite_quotations(quotations: Sequence[Quotation], corpora: Sequence[str], access: Access) -> Citations:
    """Corpora are opened only if some quotation has no claim."""
    checked = {name: _checked_words(claim, access.audit) for name, claim in access.audit.claims.items()}
    settled = {q: _checked(q, claims, checked) for q in quotations if (claims := _claims_on(q, checked))}
    settled |= {quotation: Citation(quotation, "unclosed") for quotation in quotations if quotation.unclosed}
    result = Citations([])
    if len(settled) < len(set(quotations)):
        opened: dict[str, OpenCorpus] = {}
        for look in (_find, _find_near):
            left = [quotation for quotation in quotations if quotation not in settled]
            settled |= _best(_everywhere(look, left, corpora, opened, access, result.unread)) if left else {}
        result.searched = [name for name in corpora if name in opened]
    missing: CitationStatus = "unsearched" if result.unread else "nowhere"
    result.citations = [settled.get(quotation) or Citation(quotation, missing) for quotation in quotations]
    return result


def _checked(quotation: Quotation, claims: tuple[str, ...], checked: dict[str, tuple[list[str], set[str]]]) -> Citation:
    """True parts can make a false whole, so a quotation with ellipses needs one claim that shows what they hide."""
    if not quotation.parts:
        return Citation(quotation, "checked", claims)
    parts = [_bare(part).strip(f"{_TRAILING} ") for part in quotation.parts]
    omissions = [each for name in claims for passage in checked[name][0] if (each := omission(parts, passage))]
    if not omissions:
        return Citation(quotation, "elided", claims)
    fairest = min(omissions, key=lambda each: each.may_change_the_sense)
    return Citation(
        quotation, "elided" if fairest.may_change_the_sense else "checked", claims, left_out=fairest.left_out
    )


def _checked_words(claim: Claim, audit: Audit) -> tuple[list[str], set[str]]:
    """The passages of which a quotation may be a part, and the terms and queries of which it must be the whole."""
    keys, expected = dict(claim), claim.expect.equals if claim.expect else None
    passage = (keys["text"] if _needs_a_hit(claim.expect) else None) if PROBES[claim.probe].quotes else expected
    passages = [passage] if isinstance(passage, str) else []
    terms = list(keys.get("terms") or ())
    queries = [query for name in claim.corpus for query in cast(CorpusKind, audit.corpora[name]).queries(terms)]
    return [_bare(passage) for passage in passages], {each.lower() for each in (*terms, *queries)}


def _needs_a_hit(expect: Expect | None) -> bool:
    """A claim that holds where its text is missing does not show that anyone wrote it."""
    return expect is not None and (bool(expect.equals) or (expect.at_least or 0) > 0)


def _claims_on(quotation: Quotation, checked: dict[str, tuple[list[str], set[str]]]) -> tuple[str, ...]:
    words = _bare(quotation.text).rstrip(_TRAILING)
    return tuple(
        name
        for name, (passages, terms) in checked.items()
        if words and (words.lower() in terms or any(is_quoted_in(words, passage) for passage in passages))
    )


def _bare(text: str) -> str:
    return normalise(without_markup(text))


# How good a match is, and the match.
Scored = tuple[float, Citation]


def _everywhere(
    look: Callable[[OpenCorpus, Sequence[Quotation]], list[Scored]],
    quotations: Sequence[Quotation],
    corpora: Sequence[str],
    opened: dict[str, OpenCorpus],
    access: Access,
    unread: dict[str, str],
) -> list[Scored]:
    def in_corpus(name: str) -> list[Scored]:
        if name in unread and name not in opened:
            return []
        try:
            kind = cast(CorpusKind, access.audit.corpora[name])
            corpus = opened.pop(name, None) or OpenCorpus(kind, access.visit(name))
            found = look(corpus, quotations)
            seen = account(corpus.survey, corpus.survey.whole)
            seen.require_text()
        except DamagedCopy:
            unread[name] = "The cached copy was damaged, and has been dropped. Run this again."
            return []
        except Unavailable as error:
            unread[name] = error.advice
            return []
        opened[name] = corpus
        if seen.doubts:
            unread[name] = seen.doubts[0].advice
        access.progress.say(f"Searched {name}")
        return found

    pool = ThreadPoolExecutor(_WORKERS)
    try:
        return [scored for found in pool.map(in_corpus, corpora) for scored in found]
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


def _best(found: Iterable[Scored]) -> dict[Quotation, Citation]:
    """Of equals, the first."""
    return {each.quotation: each for _, each in sorted(found, key=lambda scored: -scored[0])[::-1]}


def _find(corpus: OpenCorpus, quotations: Sequence[Quotation]) -> list[Scored]:
    survey = corpus.survey
    asked = [
        (quotation, text, survey.ask(QuoteFinder(text), survey.whole))
        for quotation in quotations
        for text in dict.fromkeys(filter(None, (quotation.text, quotation.text.rstrip(_TRAILING))))
    ]
    survey.run()
    found: list[Scored] = []
    for quotation, text, findings in asked:
        for path, quoted in findings.in_order()[:1]:
            hit = survey.reader.hit(quoted.spots[0].hit(path), View())
            found.append((len(text), Citation(quotation, "found", text=text, corpus=corpus.visit.name, hit=hit)))
    return found


def _find_near(corpus: OpenCorpus, quotations: Sequence[Quotation]) -> list[Scored]:
    survey = corpus.survey
    asked = [(quotation, survey.ask(NearestPassage(quotation.text), survey.whole)) for quotation in quotations]
    survey.run()
    found: list[Scored] = []
    for quotation, findings in asked:
        if close := [item for item in findings.in_order() if item[1].similarity >= _NEAR]:
            path, near = max(close, key=lambda item: item[1].similarity)
            hit = survey.reader.hit(near.spot.hit(path), View())
            found.append((near.similarity, Citation(quotation, "near", corpus=corpus.visit.name, hit=hit)))
    return found
