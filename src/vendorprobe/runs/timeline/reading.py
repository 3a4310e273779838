"""Checks the claims that have a `timeline` on their corpus's earlier releases. Each release that is read is pinned."""

from collections import defaultdict
from dataclasses import replace
from typing import cast

from vendorprobe import limits
from vendorprobe.audit.timeline import Timeline
from vendorprobe.corpora.access import Visit
from vendorprobe.corpora.evidence import Doubt
from vendorprobe.corpora.interface import CorpusKind
from vendorprobe.errors import Unavailable, suggest
from vendorprobe.probes.interface import Probe
from vendorprobe.probes.measurement import Measurement
from vendorprobe.runs.check import Checked, check_corpus, contained
from vendorprobe.runs.judge.rows import judge
from vendorprobe.runs.judge.timeline import undecided, with_timeline
from vendorprobe.runs.record.model import CorpusRecord
from vendorprobe.runs.record.result import Result
from vendorprobe.runs.timeline.choice import next_to_read, place_of


def with_timelines(kind: CorpusKind, visit: Visit, now: Checked, recorded: CorpusRecord | None) -> Checked:
    """`now` is the corpus as it is. A replay passes what its run `recorded`, and lists and reads nothing else."""
    claims = cast(dict[str, Probe], visit.audit.claims)
    timelines = {result.claim: timeline for result in now.results if (timeline := claims[result.claim].timeline)}
    if not timelines or now.corpus.pin is None:
        return now
    rows = {result.claim: result for result in now.results}
    try:
        past = _Past(kind, visit, now, recorded)
    except Unavailable as error:
        rows |= {name: undecided(rows[name], Doubt.of(error)) for name in timelines}
        corpus = now.corpus.model_copy(update={"reason": error.reason, "advice": error.advice})
        return replace(now, corpus=corpus, results=tuple(rows.values()))
    for name, timeline in list(timelines.items()):
        if doubt := _obstacle(timeline, past.releases):
            rows[name] = undecided(rows[name], doubt)
            del timelines[name]
    past.read(timelines)
    for name, timeline in timelines.items():
        samples = past.samples[name]
        rows[name] = with_timeline(rows[name], timeline, past.releases, samples)
        if crash := next((each for each in samples.values() if each.reason == "crash"), None):
            rows[name] = undecided(rows[name], Doubt("crash", crash.advice or ""))
    earlier = {release: past.earlier[release] for release in past.releases if release in past.earlier}
    corpus = now.corpus.model_copy(update={"releases": tuple(past.releases), "earlier": earlier})
    return Checked(corpus, tuple(rows.values()), past.versions)


def _obstacle(timeline: Timeline, releases: list[str]) -> Doubt | None:
    if timeline.every and len(releases) > limits.TIMELINE_RELEASES:
        size = f"{len(releases):,} releases, and `every` reads at most {limits.TIMELINE_RELEASES}"
        return Doubt("too-large", f"There are {size}. Use `holds_since` without it, which bisects.")
    if timeline.holds_since and place_of(timeline.holds_since, releases) is None:
        among = f"the {len(releases):,} releases from {releases[0]} to {releases[-1]}"
        return Doubt("gone", f"{timeline.holds_since} is not among {among}. {suggest(timeline.holds_since, releases)}")
    return None


class _Past:
    """One corpus's releases, each read for all the claims that want it at the time."""

    def __init__(self, kind: CorpusKind, visit: Visit, now: Checked, recorded: CorpusRecord | None) -> None:
        self._kind, self._visit, self._recorded = kind, visit, recorded
        self.earlier: dict[str, CorpusRecord] = {}
        self.samples: dict[str, dict[int, Result]] = defaultdict(dict)
        self.versions = dict(now.versions)
        if recorded and not recorded.releases:
            raise Unavailable(recorded.reason or "error", recorded.advice or "The run lists no releases.")
        with contained():
            self.releases = list(recorded.releases) if recorded else kind.releases(visit)
        if now.corpus.version == self.releases[-1]:
            for result in now.results:
                self.samples[result.claim][len(self.releases) - 1] = result

    def read(self, timelines: dict[str, Timeline]) -> None:
        while wanted := self._wanted(timelines):
            for place, claims in wanted.items():
                for result in self._check(self.releases[place], claims):
                    self.samples[result.claim][place] = result

    def _wanted(self, timelines: dict[str, Timeline]) -> dict[int, list[str]]:
        wanted, count = defaultdict(list), len(self.releases)
        for name, timeline in timelines.items():
            if timeline.every:
                places = [place for place in range(count) if place not in self.samples[name]]
            else:
                claimed = place_of(timeline.holds_since, self.releases) if timeline.holds_since else None
                places = next_to_read(self.samples[name], count, claimed)
            for place in places:
                wanted[place].append(name)
        return wanted

    def _check(self, release: str, claims: list[str]) -> tuple[Result, ...]:
        visit = self._visit
        visit.progress.say(f"{visit.name}: release {release}")
        known = (self._recorded.earlier if self._recorded else self.earlier).get(release)
        if known and known.pin is None:
            self.earlier[release] = known
            failure = Measurement.failed(Unavailable(known.reason or "error", known.advice or ""))
            return tuple(judge(name, visit.name, cast(Probe, visit.audit.claims[name]), failure) for name in claims)
        pin = known.as_pin(dict(visit.pin.versions) if visit.pin else self.versions) if known else None
        checked = check_corpus(self._kind.at(release), replace(visit, pin=pin), claims, follow_moves=False)
        self.earlier.setdefault(release, checked.corpus)
        self.versions |= checked.versions
        return checked.results
