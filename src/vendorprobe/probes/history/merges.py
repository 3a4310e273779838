"""Whether a merge brought a term or took it away by itself, as when a conflict is resolved."""

from collections import defaultdict

from vendorprobe.corpora.git.log import Commit
from vendorprobe.probes.history.versions import FileVersions
from vendorprobe.probes.scan.terms import Term


def came_or_went(versions: FileVersions, merge: Commit, term: Term) -> bool:
    """Whether a file has the term where no parent had it, or lacks it where all had."""
    in_parents = defaultdict(list)
    for edit in merge.edits:
        in_parents[edit.path, edit.new].append(edit.old)
    return any(
        all((term in versions.counts(old)) != (term in versions.counts(new)) for old in olds)
        for (_, new), olds in in_parents.items()
    )
