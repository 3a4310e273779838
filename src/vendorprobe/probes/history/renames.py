"""Tells a renamed file from one that went while another came."""

from collections import Counter, defaultdict
from collections.abc import Mapping

from vendorprobe.corpora.git.log import Edit
from vendorprobe.probes.history.versions import FileVersions


def renamed(hits: Mapping[Edit, int], versions: FileVersions) -> set[Edit]:
    """Of one commit's deletions and additions, the pairs with as many hits and much the same content."""
    gone, come = [edit for edit in hits if not edit.new], [edit for edit in hits if not edit.old]
    paired: set[Edit] = set()
    by_blob = defaultdict(list)
    for edit in gone:
        by_blob[edit.old].append(edit)
    for edit in come:
        if by_blob[edit.new]:
            paired |= {by_blob[edit.new].pop(), edit}
    # Few are left, and only those are read again.
    shared = {hits[e] for e in gone if e not in paired} & {hits[e] for e in come if e not in paired}
    gone, come = ([e for e in side if e not in paired and hits[e] in shared] for side in (gone, come))
    contents = versions.contents([blob for edit in (*gone, *come) if (blob := edit.old or edit.new)])
    lines = {edit: _lines(content) for edit, content in zip((*gone, *come), contents, strict=True)}
    for old in gone:
        rivals = (new for new in come if new not in paired and hits[new] == hits[old])
        namesakes_first = sorted(rivals, key=lambda new: _name(new) != _name(old))
        if new := next((new for new in namesakes_first if _are_alike(lines[old], lines[new])), None):
            paired |= {old, new}
    return paired


def _name(edit: Edit) -> str:
    return edit.path.rpartition("/")[2]


def _lines(content: bytes) -> Counter[bytes]:
    """The bytes that each distinct line accounts for."""
    return Counter({line: times * (len(line) + 1) for line, times in Counter(content.splitlines()).items()})


def _are_alike(old: Counter[bytes], new: Counter[bytes]) -> bool:
    """Half of the larger is in the other too, which is what git asks of a rename."""
    return 2 * (old & new).total() >= max(old.total(), new.total())
