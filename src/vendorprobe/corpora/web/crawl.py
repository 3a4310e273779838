"""Reads a site's listed pages, and then those that their links show the listings to have left out.

It goes in rounds, and settles each in order, so that a replay takes the same pages whichever reply came first.
"""

from collections import defaultdict, deque
from collections.abc import Container, Iterator, Sequence
from concurrent.futures import Executor
from itertools import islice

from vendorprobe import limits
from vendorprobe.corpora.access import Visit
from vendorprobe.corpora.evidence import Doubt
from vendorprobe.corpora.http.manners import PER_HOST
from vendorprobe.corpora.unread import Unread
from vendorprobe.corpora.web.full_text import is_full_text
from vendorprobe.corpora.web.names import Key, are_namesakes, html_twins, is_markdown, key_of
from vendorprobe.corpora.web.territory import Territory
from vendorprobe.corpora.web.visits import Outcome, Target, Visitor

_OVER_CAP = Unread("page cap", "incomplete", "The site has more pages than `max_pages`. Raise it, or narrow `paths`.")
_UNLISTED = Unread(
    "linked but not listed",
    "incomplete",
    f"The site links to more than {limits.UNLISTED_PAGES} pages that its listings leave out. "
    "Set `crawl = true`, or narrow `paths`.",
)
# Of the linked pages that were left, only so many are named.
_NAMED = 100


class Crawl:
    """`listings` are addresses that are no pages."""

    def __init__(
        self, visitor: Visitor, territory: Territory, listings: Container[str], visit: Visit, pool: Executor
    ) -> None:
        self._visitor, self._territory, self._listings, self._visit, self._pool = (
            visitor,
            territory,
            listings,
            visit,
            pool,
        )
        self._is_early = visitor.fetcher.is_early
        self._known: dict[Key, list[Target]] = defaultdict(list)
        self._linked: deque[Target] = deque()
        self._met: set[str] = set()
        self._dead: set[str] = set()
        self._texts: set[tuple[str, str, str]] = set()
        self._visited = 0
        self.outcomes: list[Outcome] = []
        self.doubts: set[Doubt] = set()

    def read_listed(self, urls: Sequence[str], max_pages: int) -> None:
        targets = [target for url in urls if (target := self._learn(url, is_listed=True))]
        outcomes = list(self._round(targets[:max_pages]))
        read = {key_of(each.forms[0]) for each in outcomes if each.forms and not each.moved_to}
        for outcome in outcomes:
            if outcome.moved_to and key_of(outcome.moved_to) in self._known:
                if key_of(outcome.moved_to) not in read or self._is_early:
                    self.outcomes.append(Outcome(outcome.target, Unread("moved", "moved", outcome.doubts[-1].advice)))
                continue  # or else it is only another name for a page that was read
            self._keep(outcome)
        for outcome in self.outcomes:
            if outcome.moved_to:
                self._learn(outcome.moved_to, is_listed=False)
        self.outcomes += [Outcome(target, _OVER_CAP) for target in targets[max_pages:]]

    def read_linked(self, starts: Sequence[str], max_pages: int, *, is_crawl: bool) -> None:
        """A dead link is no page, so it takes no room. There may be as many of those as there may be pages."""
        room = max_pages - len(self.outcomes)
        if room < 0 or self._is_early:
            return
        left = _OVER_CAP if is_crawl or room <= limits.UNLISTED_PAGES else _UNLISTED
        self._follow(starts if room or is_crawl else ())
        room, tries = room if is_crawl else min(room, limits.UNLISTED_PAGES), max(max_pages, limits.UNLISTED_PAGES)
        surplus: list[Target] = []
        while self._linked and tries > 0 and not surplus and (room or not is_crawl):
            # A listed site that fills its cap is still whole if its other links are dead.
            size = min(len(self._linked), room or PER_HOST)
            for outcome in self._round([self._linked.popleft() for _ in range(size)]):
                if self._is_no_page(outcome):
                    tries -= 1
                elif not room:
                    surplus.append(outcome.target)
                else:
                    room -= 1
                    if not self._is_copy(outcome):
                        self._keep(outcome)
        if unvisited := [*surplus, *islice(self._linked, _NAMED)]:
            # Their links are unknown too, so no narrower claim is safe.
            self.doubts.add(Doubt(left.reason, left.advice))
            self.outcomes += [Outcome(target, left) for target in unvisited]

    def _round(self, targets: list[Target]) -> Iterator[Outcome]:
        urls = [url for target in targets for url in target.forms]
        twins = [twin for url in urls if is_markdown(url) and not self._is_early for twin in html_twins(url)]
        self._visitor.decoys.prepare([*urls, *twins], self._pool)
        for outcome in self._pool.map(self._visit_one, targets):
            self._visited += 1
            if self._visited % 100 == 0:
                self._visit.progress.say(f"{self._visit.name}: {self._visited:,} pages")
            # Every page repeats its site's menu, which would otherwise be held once for each.
            outcome.links = [link for link in dict.fromkeys(outcome.links) if link not in self._met]
            self._met.update(outcome.links)
            yield outcome

    def _visit_one(self, target: Target) -> Outcome:
        self._visit.progress.checkpoint()
        return self._visitor.visit(target)

    def _is_no_page(self, outcome: Outcome) -> bool:
        """Whether a link was dead, a redirect, or a dead end that shows a page again, such as `?utm_source=x`."""
        if outcome.moved_to or outcome.is_dead:
            (url,) = outcome.target.forms
            self._known[key_of(url)].remove(outcome.target)
            self._dead.add(url)
            self._follow([*filter(None, [outcome.moved_to]), *outcome.links, *outcome.target.spares])
            return True
        has_new_links = self._follow(outcome.links)
        return self._is_copy(outcome) and not has_new_links

    def _is_copy(self, outcome: Outcome) -> bool:
        return not outcome.unread and _identity(outcome) in self._texts

    def _keep(self, outcome: Outcome) -> None:
        self.outcomes.append(outcome)
        self.doubts.update(outcome.doubts)
        self._texts.add(_identity(outcome))
        self._follow(outcome.links)

    def _follow(self, links: Sequence[str]) -> bool:
        """Whether any is new."""
        before = len(self._linked)
        for url in links:
            is_page = url not in self._listings and url not in self._dead and not is_full_text(url)
            is_wanted = is_page and self._territory.holds(url)
            if (
                is_wanted
                and len(self._linked) < limits.SITE_ADDRESSES
                and (target := self._learn(url, is_listed=False))
            ):
                self._linked.append(target)
        return len(self._linked) > before

    def _learn(self, url: str, *, is_listed: bool) -> Target | None:
        """The page, if it is a new one."""
        namesakes = self._known[key_of(url)]
        for target in namesakes:
            if self._is_early:
                return None
            if not any(are_namesakes(url, form) for form in target.forms):
                (target.forms if is_listed else target.spares).append(url)
                return None
        namesakes.append(Target(self._territory.path(url), [url], is_listed))
        return namesakes[-1]


def _identity(outcome: Outcome) -> tuple[str, str, str]:
    key = key_of(outcome.target.forms[0])
    return key.site, key.name + key.route.partition("?")[0], outcome.text_digest
