"""Where the files that a claim names may have gone."""

import re
from collections import Counter
from collections.abc import Generator
from contextlib import suppress
from typing import Any

from vendorprobe.errors import Unavailable
from vendorprobe.probes.documents import ScopedClaim
from vendorprobe.probes.inquiry import OpenCorpus
from vendorprobe.probes.scan.tally import Tallier
from vendorprobe.probes.scan.terms import Term

_EACH_WAY = 3


def other_paths(claim: ScopedClaim, corpus: OpenCorpus) -> Generator[None, None, list[dict[str, Any]]]:
    """By what is in them, and then by their names. Only a claim with `paths` can have lost its files."""
    if not claim.paths or claim.needs != "documents":
        return []
    survey = corpus.survey
    here = {entry.path for entry in survey.scope(claim.paths).entries}
    everywhere = survey.scope((), claim.exclude, claim.view(), claim.suffixes())
    own = claim.own_control()
    words = claim.landmarks() or ([own.present] if own else [])
    found: Counter[str] = Counter()
    if claim.expect and not claim.expect.is_absence:
        with suppress(Unavailable):
            unscoped = yield from claim.model_copy(update={"paths": ()}).check(corpus)
            found.update(hit.path for hit in unscoped.hits)
    elif words:
        marked = survey.ask(Tallier(survey.matcher, tuple(Term(word, whole_word=True) for word in words)), everywhere)
        yield
        found.update({path: sum(tally.found for tally in tallies) for path, tallies in marked.in_order()})
    by_content = [path for path, _ in found.most_common() if path not in here]
    by_name = _namesakes(claim.paths, [entry.path for entry in everywhere.entries if entry.path not in here])
    # A file that has both the name and the content comes first.
    both = [path for path in by_name if path in by_content]
    choices = [[path] for path in dict.fromkeys([*both, *by_content[:_EACH_WAY], *by_name[:_EACH_WAY]])]
    if 1 < len(by_content) <= _EACH_WAY:  # it may have been split
        choices.append(sorted(by_content))
    # Its other corpora and its earlier releases still have the old places.
    kept = claim.paths if len(claim.corpus) > 1 or claim.timeline else ()
    return [{"paths": [*kept, *map(_pattern, paths)]} for paths in choices]


def _namesakes(patterns: tuple[str, ...], paths: list[str]) -> list[str]:
    """The files and folders that have the last name of a pattern, the least deep first. A folder ends with a slash."""
    names = {pattern.removesuffix("**").rstrip("/").rpartition("/")[2] for pattern in patterns}
    found: set[str] = set()
    for path in paths:
        *folders, file = path.split("/")
        found.update("/".join(folders[: depth + 1]) + "/" for depth, folder in enumerate(folders) if folder in names)
        if file in names:
            found.add(path)
    return sorted(found, key=lambda path: (path.count("/"), path))


def _pattern(path: str) -> str:
    """It matches that path alone."""
    literal = re.sub(r"[*?\[]", r"[\g<0>]", path)
    return literal if "/" in literal.rstrip("/") and not literal.startswith(("!", "#")) else f"/{literal}"
