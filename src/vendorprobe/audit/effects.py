"""An effect that an audit defines for `trace`, or adds to one that is built in."""

from typing import Annotated

from pydantic import Field

from vendorprobe.audit.fields import OneOrMore, Table, Text

BUILT_IN_EFFECTS = ("writes", "network", "processes")


class Effect(Table):
    """Calls that count as an effect."""

    # The last names of a call, such as `posthog.capture` or `Tracker.send`. `*` stands for any characters.
    calls: Annotated[tuple[Text, ...], OneOrMore, Field(min_length=1)]
    # Only calls into these libraries. With none, a library's or the corpus's own.
    libraries: Annotated[tuple[Text, ...], OneOrMore] = ()
    # What a chain says that the calls write to or talk to.
    store: Text | None = None
