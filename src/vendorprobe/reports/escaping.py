"""Keeps other people's text from acting on whatever displays it."""

import re

# Control characters and bidirectional overrides, but not tab or line feed.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ufffe\uffff]")
# What a CI runner would take for a command in a log: ::error:: and ##[error].
_WORKFLOW_COMMAND = re.compile(r"(?<![\w:>)])(:)(?=:[A-Za-z])|(#)(?=#\[)")
_MARKDOWN = re.compile(r"[\\`*\[\]<>|~$]|&(?=#?\w+;)|(?<![^\W_])_|_(?![^\W_])|^[#+=-]|#$")


def printable(text: str) -> str:
    return _UNPRINTABLE.sub("\ufffd", text)


def one_line(text: str) -> str:
    return printable(" ".join(text.split()))


def for_terminal(text: str) -> str:
    return _WORKFLOW_COMMAND.sub(r"\1\2 ", printable(text))


def for_markdown(text: str) -> str:
    """One line of literal text, in a paragraph or a table cell."""
    return re.sub(r"^(\d+)([.)] )", r"\1\\\2", _MARKDOWN.sub(r"\\\g<0>", one_line(text)))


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
