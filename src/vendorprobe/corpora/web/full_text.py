"""A site's llms-full.txt, which repeats its pages and may hold some that no listing names."""

from collections.abc import Iterable
from dataclasses import dataclass
from urllib.parse import urlsplit

from vendorprobe.corpora.web.assembly import Part
from vendorprobe.corpora.web.fragments import Lines
from vendorprobe.corpora.web.repeats import Repeats
from vendorprobe.corpora.web.territory import Territory


def is_full_text(url: str) -> bool:
    return urlsplit(url).path.endswith("/llms-full.txt")


@dataclass(frozen=True)
class Surplus:
    """What only the single file says. The other lines are blank, so a line's number is that in the file."""

    text: str
    lines: Lines


def surplus(text: str, pages: Iterable[Part], territory: Territory) -> Surplus:
    repeats, lines = Repeats(text, is_markdown=True), Lines(text)
    for part in pages:
        repeats.strike(part.text, is_markdown=not part.reply.is_html)
    rest, kept = repeats.rest().split("\n"), []
    is_wanted = {None: True} | {
        source: territory.holds(source) for source in set(map(lines.source, range(1, len(rest) + 1))) if source
    }
    for number, line in enumerate(rest, 1):
        source = lines.source(number)
        is_address = source is not None and line.split()[1:] == [source]
        kept.append(line if is_wanted[source] and not is_address else "")
    return Surplus("\n".join(kept), lines)
