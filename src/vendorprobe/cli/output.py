"""Results go to standard output, progress to standard error."""

import json
import os
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from vendorprobe.reports.escaping import for_terminal, one_line

# It is slow to import, and a run needs it only at its end.
if TYPE_CHECKING:
    from rich.console import Console, RenderableType

_FIRST_INTERVAL = 10.0


def console(*, stderr: bool = False) -> "Console":
    from rich.console import Console

    made = Console(stderr=stderr, highlight=False, markup=False, emoji=False)
    if not made.is_terminal:  # a log has room, and 80 columns would cut the tables short
        made.width = max(made.width, 120)
    return made


def show(parts: "Iterable[RenderableType]", *, wrap: bool = True) -> None:
    """Without `wrap`, lines stay whole, so that paths and commands can be copied."""
    out = console()
    for part in parts:
        out.print(part, soft_wrap=not wrap)


def show_outline(lines: Iterable[tuple[int, str]]) -> None:
    from rich.text import Text

    styles = ("bold", "", "")
    show((Text("  " * depth + for_terminal(one_line(line)), styles[depth]) for depth, line in lines), wrap=False)


def warn(lines: Iterable[str]) -> None:
    for line in lines:
        print(for_terminal(one_line(line)), file=sys.stderr, flush=True)


def show_json(result: object) -> None:
    sys.stdout.write(json.dumps(result, indent=1) + "\n")


@contextmanager
def progress(first: str) -> Iterator[Callable[[str], None]]:
    """A status line on a terminal. A log gets a plain line now and then."""
    may_be_a_terminal = sys.stderr.isatty() or "TTY_COMPATIBLE" in os.environ or "FORCE_COLOR" in os.environ
    if not (may_be_a_terminal and (errors := console(stderr=True)).is_terminal):
        yield _now_and_then()
        return
    from rich.text import Text

    with errors.status(Text(first)) as status:
        yield lambda message: status.update(Text(for_terminal(one_line(message))))


def _now_and_then() -> Callable[[str], None]:
    """The first message, and then others at ever longer intervals. A wait is told once, whenever it comes."""
    due, interval, has_waited = 0.0, _FIRST_INTERVAL, False

    def say(message: str) -> None:
        nonlocal due, interval, has_waited
        is_wait = message.startswith("Waiting")
        if time.monotonic() >= due or (is_wait and not has_waited):
            due, interval, has_waited = time.monotonic() + interval, 2 * interval, has_waited or is_wait
            warn([message])

    return say
