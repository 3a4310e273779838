"""Keeps other people's text from acting on whatever displays it."""

import re
import unicodedata

# Control characters and bidirectional overrides, but not tab or line feed.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ufffe\uffff]")
# What a CI runner would take for a command in a log: ::error:: and ##[error].
_WORKFLOW_COMMAND = re.compile(r"(?<![\w:>)])(:)(?=:[A-Za-z])|(#)(?=#\[)")
_MARKDOWN = re.compile(
    r"""
    (?P<subscript>(?<=[^\W_])\[(?:[^\W_]|[ ,.])+\](?![(\[:]))   # list[int] is no link
    | [`|\[\]]
    | \\(?![^\W_]|\s)
    | (?<!\s)[*~] | [*~](?!\s)      # with a space on either side they mark nothing
    | (?<![^\W_])_                  # one that follows a letter can't open emphasis
    | <(?!\s) | ^>
    | \$(?!\d)
    | &(?=\#?\w+;)
    | ^\#(?=\#*(\s|$)) | (?<=\s)\#(?=\#*$)
    | ^[+-](?=\s|$) | ^[-=](?=[-=\s]*$)
    """,
    re.VERBOSE,
)
# Each of these sets the direction of the text up to its own closing character.
_CLOSED_BY = {"\u2066": "\u2069", "\u2067": "\u2069", "\u2068": "\u2069", "\u202a": "\u202c", "\u202b": "\u202c"}
_DIRECTION_MARKS = {*_CLOSED_BY, *_CLOSED_BY.values()}


def printable(text: str) -> str:
    return _UNPRINTABLE.sub("\ufffd", text)


def readable(text: str) -> str:
    """As `printable`, but keeps marks of direction if each is closed, so that none reaches past the text."""
    if not _UNPRINTABLE.search(text):
        return text
    awaited: list[str] = []
    for char in text:
        if char in _CLOSED_BY:
            awaited.append(_CLOSED_BY[char])
        elif char in _DIRECTION_MARKS and (not awaited or awaited.pop() != char):
            return printable(text)
    if awaited:
        return printable(text)
    return _UNPRINTABLE.sub(lambda mark: mark[0] if mark[0] in _DIRECTION_MARKS else "\ufffd", text)


def isolated(text: str) -> str:
    """For a name inside a sentence, where there is no markup to keep right-to-left text from reordering the rest."""
    is_right_to_left = any(unicodedata.bidirectional(char) in ("R", "AL") for char in text)
    return f"\u2068{readable(text)}\u2069" if is_right_to_left else text


def one_line(text: str) -> str:
    return printable(" ".join(text.split()))


def for_terminal(text: str) -> str:
    return _WORKFLOW_COMMAND.sub(r"\1\2 ", printable(text))


def for_markdown(text: str) -> str:
    """One line of literal text, in a paragraph or a table cell."""
    escaped = _MARKDOWN.sub(lambda mark: mark["subscript"] or f"\\{mark[0]}", readable(" ".join(text.split())))
    return re.sub(r"^(\d+)([.)](?: |$))", r"\1\\\2", escaped)


def web_link(url: str | None) -> str | None:
    """The address if it is http or https, with nothing left in it that could end a link or an attribute."""
    if url is None or not re.match(r"https?://", url, re.I):
        return None
    return re.sub(r"""[\x00-\x20()<>|"'`\\]""", lambda match: f"%{ord(match[0]):02X}", url)


def fenced(text: str) -> str:
    """A Markdown code block that nothing in the text can close. It renders no link, and mentions nobody."""
    text = re.sub("`{20,}", "`" * 20, printable(text))
    fence = "`" * max(3, 1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{fence}text\n{text}\n{fence}"
