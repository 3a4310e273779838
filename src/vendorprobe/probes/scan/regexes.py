"""Matches a claim's own regular expressions, with RE2."""

import time
from collections.abc import Iterator
from functools import cache
from typing import Any

from vendorprobe.corpora.reading.scripts import JOINING, may_part_words
from vendorprobe.probes.scan.document import Span, Unexaminable
from vendorprobe.probes.scan.spelling import Term

_REGEX_SECONDS, _REGEX_SECONDS_PER_BYTE, _REGEX_SECONDS_PER_MATCH = 1, 2e-7, 1e-4
# Of a Chinese, Japanese or Thai character.
_WIDE_BYTES = 3


@cache
def compile_regex(pattern: str, case_sensitive: bool) -> Any:
    """Raises ValueError for what RE2 can't match in linear time, or what matches the empty string."""
    import re2

    options = re2.Options()
    options.case_sensitive = case_sensitive
    options.log_errors = False
    try:
        compiled = re2.compile(f"(?m){pattern}".encode(), options)
    except re2.error as error:
        cause = error.args[0].decode(errors="replace") if isinstance(error.args[0], bytes) else error.args[0]
        raise ValueError(f"`{pattern}` is not valid RE2, which has no lookaround or backreference: {cause}") from None
    if compiled.search(b""):
        raise ValueError(f"`{pattern}` matches the empty string, so it would match everywhere.")
    return compiled


def captured(data: bytes, span: Span, term: Term) -> str:
    """Of a regular expression's match: its first group, or all of it if it has none."""
    compiled = compile_regex(term.text, term.case_sensitive)
    # With a byte on either side, so that \b and the like see what they saw.
    margin = min(span[0], 1)
    found = compiled.fullmatch(data[span[0] - margin : span[1] + 1], margin, margin + span[1] - span[0])
    text = (found.group(1) or b"") if found and compiled.groups else data[span[0] : span[1]]
    return text.decode(errors="replace")


def regex_spans(data: bytes, term: Term) -> Iterator[Span]:
    """Each search is linear, but `a.*b|a` reads a line to its end for every match. So the total has a linear budget."""
    deadline = time.thread_time() + _REGEX_SECONDS + len(data) * _REGEX_SECONDS_PER_BYTE
    for start, end in _regex_matches(data, term):
        deadline += _REGEX_SECONDS_PER_MATCH
        if time.thread_time() > deadline:
            raise Unexaminable("too slow for this regular expression")
        if end > start:
            yield start, end


def _regex_matches(data: bytes, term: Term) -> Iterator[Span]:
    if not term.whole_word:
        yield from (match.span() for match in compile_regex(term.text, term.case_sensitive).finditer(data))
        return
    # The edges are part of the expression, so that `weight|weights` goes on to its second choice. RE2 sees no
    # character in a byte that is not UTF-8, so such a byte is put out of the way.
    edge = rf"[^\pL\pN]|[{JOINING}]"
    edged = compile_regex(f"(?:^|{edge})({term.text})(?:{edge}|$)", term.case_sensitive)
    data, position = data.decode(errors="surrogateescape").encode(errors="replace"), 0
    while position <= len(data) and (match := edged.search(data, position)):
        yield match.span(1)
        # In a script without spaces, the last character of one word is the edge of the next.
        last = data[max(0, match.end(1) - _WIDE_BYTES) : match.end(1)].decode(errors="ignore")
        is_an_edge = len(last) == 1 and may_part_words(last, "") and match.end(1) - _WIDE_BYTES > position
        position = match.end(1) - _WIDE_BYTES if is_an_edge else max(match.end(1), position + 1)
