"""Accounts for every entry of a scope, and says when what was left unread makes a result a bound."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

from vendorprobe.audit.patterns import matching
from vendorprobe.corpora.evidence import Coverage, Doubt, Gap
from vendorprobe.corpora.reading.pictures import MEDIA
from vendorprobe.corpora.unread import Unread
from vendorprobe.errors import Unavailable
from vendorprobe.probes.scan.scope import Scope
from vendorprobe.probes.scan.survey import Survey

# SVG is text and may hold words, but it is an image by name like the rest.
_MEDIA = (*MEDIA, ".svg")
_SET_ASIDE = "If that does not matter, say why in the corpus's `set_aside`"
HOLES_NAMED = 10


@dataclass(frozen=True)
class Account:
    """What was read of a scope, and the doubts that the rest leaves."""

    coverage: Coverage
    # Every unread entry, media included.
    unread: Mapping[str, Unread]
    doubts: tuple[Doubt, ...]
    # How many documents were searched in part, or for their strings.
    partly_searched: int = 0
    notes: tuple[str, ...] = ()

    def require_text(self) -> Self:
        """Raises when not one document was searched: a zero from there would be no measurement at all."""
        if self.coverage.text or self.partly_searched:
            return self
        holes = [unread for path, unread in self.unread.items() if not is_media(path)]
        if holes and holes[0].advice and len({hole.reason for hole in holes}) == 1:
            raise Unavailable(holes[0].reason, holes[0].advice)
        if self.doubts:
            raise Unavailable(self.doubts[0].reason, self.doubts[0].advice)
        if self.coverage == Coverage(noun=self.coverage.noun):
            raise Unavailable("empty-scope", f"No {self.coverage.noun} is in scope. Correct `paths` and `exclude`.")
        raise Unavailable("empty-scope", "Only binary files or links are in scope, no text. Correct `paths`.")


def account(
    survey: Survey, scope: Scope, unexamined: Mapping[str, Unread] | None = None, *, binaries: bool = False
) -> Account:
    """`unexamined` holds the documents that were read, but that the claim's own examiner could not use.

    `binaries` says whether that examiner searches them.
    """
    counts, unread = survey.census(scope)
    if unexamined:
        lost = {e.path: survey.status(e, scope.view) for e in scope.files if e.path in unexamined}
        lost = {path: sort for path, sort in lost.items() if sort == "text" or (sort == "binary" and binaries)}
        counts = counts - Counter(map(str, lost.values()))
        unread = unread | {path: unexamined[path] for path in lost}
        unread = {entry.path: unread[entry.path] for entry in scope.entries if entry.path in unread}
    holes = {path: why for path, why in unread.items() if not is_media(path)}
    excused, notes = set_aside(survey, list(holes))
    holes = {path: why for path, why in holes.items() if path not in excused}
    coverage = Coverage(
        text=counts["text"],
        binary=counts["binary"] + counts["media"],
        symlinks=counts["symlinks"],
        submodules=counts["submodules"],
        unread=len(holes),
        set_aside=len(excused),
        unread_media=len(unread) - len(holes) - len(excused),
        holes=tuple(Gap(path=path, cause=why.cause) for path, why in list(holes.items())[:HOLES_NAMED]),
        noun=survey.reader.noun,
    )
    doubts = (
        *survey.reader.doubts(),
        *holes_doubt(holes, coverage.noun, survey.reader.retry_advice),
        *beyond_links(survey, scope.paths),
    )
    partly = sum(why.is_partial for why in unread.values()) + (counts["binary"] if binaries else 0)
    return Account(coverage, unread, doubts, partly, notes)


def set_aside(survey: Survey, paths: list[str]) -> tuple[set[str], tuple[str, ...]]:
    """Those of these unread paths that the audit has set aside, and a sentence for each of its reasons."""
    excused: set[str] = set()
    notes = []
    for each in survey.set_aside:
        if covered := set(matching((each.path,), paths)) - excused:
            excused |= covered
            notes.append(f"Not read, and set aside ({len(covered):,} matching `{each.path}`): {each.why}")
    return excused, tuple(notes)


def beyond_links(survey: Survey, paths: tuple[str, ...]) -> tuple[Doubt, ...]:
    """A path that leads into a submodule or through a symlink is out of sight, not missing."""
    return tuple(
        Doubt("incomplete", f"{entry.path} is a {entry.kind}, which is not followed. Name its target instead.")
        for entry in (survey.listed if paths else ())
        if entry.kind != "file" and any(path.lstrip("/").startswith(f"{entry.path}/") for path in paths)
    )


def is_media(path: str) -> bool:
    return path.lower().endswith(_MEDIA)


def holes_doubt(holes: Mapping[str, Unread], noun: str, advice: str) -> tuple[Doubt, ...]:
    if not holes:
        return ()
    causes = ", ".join(sorted({why.cause for why in holes.values()})[:4])
    subject = f"1 {noun} in scope was" if len(holes) == 1 else f"{len(holes):,} {noun}s in scope were"
    first = next(iter(holes.values()))
    if crashed := [why for why in holes.values() if why.reason == "crash"]:
        return (Doubt("crash", crashed[0].advice),)
    if all(why.reason == "too-large" for why in holes.values()):
        return (Doubt("too-large", f"{subject} not read ({causes}). {first.advice}"),)
    if all(why.is_unreadable for why in holes.values()):
        return (Doubt("incomplete", f"{subject} not read whole ({causes}). {_SET_ASIDE}, or narrow the claim."),)
    return (Doubt("incomplete", f"{subject} not read ({causes}). {advice}, or narrow the claim."),)
