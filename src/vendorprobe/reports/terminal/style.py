"""How text and outcomes look in a terminal."""

from rich.text import Text

from vendorprobe.reports.escaping import for_terminal, one_line

STYLES = {
    **dict.fromkeys(("holds", "supported"), "green"),
    **dict.fromkeys(("fails", "contested"), "red"),
    **dict.fromkeys(("inconclusive", "partial"), "yellow"),
    **dict.fromkeys(("measured", "skipped", "unverified"), "dim"),
}


def text(content: str, style: str = "") -> Text:
    """Never read as Rich markup, an escape sequence or a CI command."""
    return Text(for_terminal(one_line(content)), style)
