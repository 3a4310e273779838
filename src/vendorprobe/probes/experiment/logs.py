"""The end of a log, fit for a record."""

import re

_LINES, _CHARACTERS = 6, 600


def tail(log: str) -> str:
    """Without addresses, which may name the package index, or this machine's folders."""
    lines = [line.strip() for line in log[-20_000:].splitlines() if line.strip(" ^~\t")][-_LINES:]
    text = re.sub(r"\S+://\S+|host=\S+", "<address>", " | ".join(lines))
    return re.sub(r"""(?<![\w.>])/(?:[^/\s"']+/)+""", "…/", text)[-_CHARACTERS:] or "(empty)"
