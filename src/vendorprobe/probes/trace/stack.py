"""Room on the interpreter's stack for the depths that the tracer counts and limits itself."""

import sys

FRAMES = 10_000


def make_room() -> None:
    """The limit is never lowered again, since another thread may be relying on it."""
    sys.setrecursionlimit(max(sys.getrecursionlimit(), FRAMES))
