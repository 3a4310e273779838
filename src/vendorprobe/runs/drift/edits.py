"""What an author changed in a row's definition, and whether its results can still be compared."""

from vendorprobe.runs.record.stored import StoredRow

# These say what a claim is called, who made it, or how its search is vouched for. None can turn a finding.
_ABOUT_THE_CLAIM = frozenset({"says", "note", "source", "published", "evidence", "control", "specimen"})
# These move the same surface to another release. What differs there is the vendor's doing.
_RELEASE = frozenset({"version", "ref"})
_NO_EDIT = frozenset({"known", "corpus", "vendor"})


def edited_keys(old: StoredRow, new: StoredRow) -> tuple[str, ...]:
    """Of the claim, then of its corpus."""
    if old.state.definition == new.state.definition:
        return ()
    was, now = old.json(), new.json()
    keys = [
        key
        for before, after in ((was.claim, now.claim), (was.corpus, now.corpus))
        for key in {**before, **after}
        if before.get(key) != after.get(key) and key not in _NO_EDIT
    ]
    return tuple(dict.fromkeys(keys))


def asks_the_same(keys: tuple[str, ...]) -> bool:
    """Whether a row still measures what it did, after an edit of these keys."""
    return all(key in _ABOUT_THE_CLAIM or key in _RELEASE for key in keys)
