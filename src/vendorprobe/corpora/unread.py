"""What stands in place of an entry's content."""

from typing import NamedTuple

from vendorprobe.errors import Reason


class Unread(NamedTuple):
    """Why an entry could not be read."""

    # A few words for the coverage list: "missing object".
    cause: str
    # What a claim gets when none of its scope could be read; an empty `advice` stands for a generic sentence.
    reason: Reason = "incomplete"
    advice: str = ""
    # Whether it was at hand but no module could read it all, so that running again will not help.
    is_unreadable: bool = False
    # Whether some of it was searched all the same.
    is_partial: bool = False


MISSING = Unread("missing object")
