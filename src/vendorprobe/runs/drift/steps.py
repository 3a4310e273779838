"""A row's change from one run to the next, before its rows have been made into models."""

from typing import NamedTuple

from vendorprobe.runs.drift.changes import Kind, kind_of
from vendorprobe.runs.drift.edits import asks_the_same, edited_keys
from vendorprobe.runs.record.stored import StoredRow


class Step(NamedTuple):
    kind: Kind
    before: StoredRow | None
    after: StoredRow | None
    # The keys that the author edited meanwhile.
    edits: tuple[str, ...] = ()
    # An outage is new in its first run only.
    is_new: bool = True

    @property
    def is_finding(self) -> bool:
        """Whether it changes what the audit shows of a vendor. Only that is worth a subscriber's time."""
        if self.kind in ("broke", "recovered", "moved", "skipped"):
            return True
        if self.after is None or not self.after.state.is_conclusive:
            return False
        was_failing = self.before is not None and self.before.state.outcome == "fails"
        return was_failing != (self.after.state.outcome == "fails")

    def packed(self) -> "Step":
        return self._replace(before=self.before and self.before.packed(), after=self.after and self.after.packed())


def advance(standing: StoredRow, previous: StoredRow, new: StoredRow) -> tuple[StoredRow, Step | None]:
    """What a row is to be compared with from now on, and its change.

    `standing` is its last exact result, else its last conclusive one, else its last. `previous` is the run before's.
    """
    if previous is standing and previous.state == new.state:
        return new, None
    edits = edited_keys(previous, new)
    if not asks_the_same(edits):
        return new, Step("edited", standing, new, edits)
    stands = new if new.state.is_conclusive or not standing.state.is_conclusive else standing
    kind = kind_of(standing.state, new.state)
    is_new = new.state.is_conclusive or previous.state.is_conclusive or _is_skipped(previous) != _is_skipped(new)
    if kind and is_new:
        return stands, Step(kind, standing, new, edited_keys(standing, new))
    if standing.state.is_conclusive and standing.state.exact and not new.state.exact:
        stands = standing  # a bound shows no move, so the next exact value is compared with the last one
    if edits:
        return stands, Step("edited", previous, new, edits)
    return stands, Step(kind, standing, new, is_new=False) if kind == "unchecked" else None


def _is_skipped(row: StoredRow) -> bool:
    return row.state.outcome == "skipped"
