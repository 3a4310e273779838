"""Finds terms: all of a corpus's literal terms in one hyperscan pass, regular expressions with RE2."""

import re
import threading
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache, cached_property, lru_cache
from typing import Any, NamedTuple

from vendorprobe.audit.fields import SEPARATOR
from vendorprobe.scan.document import Document

Span = tuple[int, int]

# In UTF-8: hyphen, underscore, soft hyphen, the dashes U+2010 to U+2015, minus; then all that str.isspace accepts.
_DASH = r"[-_]|\xc2\xad|\xe2\x80[\x90-\x95]|\xe2\x88\x92"
_SPACE = r"[\t-\r\x1c- ]|\xc2[\x85\xa0]|\xe1\x9a\x80|\xe2\x80[\x80-\x8a\xa8\xa9\xaf]|\xe2\x81\x9f|\xe3\x80\x80"
_JOINT = f"(?:{_DASH}|(?:{_SPACE})+)?"
_compiling = threading.Lock()


class Term(NamedTuple):
    text: str
    whole_word: bool = False
    case_sensitive: bool = False
    regex: bool = False

    def words(self) -> list[str]:
        """The runs between separators; an empty one for each extra separator between two others."""
        return SEPARATOR.sub(" ", unicodedata.normalize("NFC", self.text)).strip().split(" ")

    def specimens(self) -> list[str]:
        """Spellings that this term must find."""
        spellings = [joint.join(self.words()) for joint in ("-", "_", " ", "")]
        if not self.case_sensitive:
            spellings += ["".join(c.upper() if len(c.upper()) == 1 else c for c in spellings[0])]
        return list(dict.fromkeys(spellings))

    def for_grep(self) -> str:
        """As near as a line-by-line `grep -P` comes."""
        pattern = self.text if self.regex else r"(?:[-_]|\s+)?".join(map(re.escape, self.words()))
        return f"(?<![[:alnum:]])(?:{pattern})(?![[:alnum:]])" if self.whole_word else pattern


class Matcher:
    """The terms of one corpus. All are added before the first document is scanned. Not for use by two threads."""

    def __init__(self) -> None:
        self._terms: set[Term] = set()

    def add(self, terms: Iterable[Term]) -> None:
        self._terms.update(term for term in terms if not term.regex)
        self.__dict__.pop("_compiled", None)

    def spans(self, document: Document, term: Term) -> list[Span]:
        """Left to right, without overlap."""
        if term.regex:
            return list(_regex_spans(document.data, term))
        candidates = document.derived(self._scan).get(term)
        return _apart(document.data, candidates, term.whole_word) if candidates else []

    @cached_property
    def _compiled(self) -> tuple[tuple[Term, ...], Any, Any]:
        import hyperscan

        terms = tuple(sorted(self._terms))
        with _compiling:
            database = _database(terms)
            return terms, database, hyperscan.Scratch(database)

    def _scan(self, document: Document) -> dict[Term, list[Span]]:
        terms, database, scratch = self._compiled
        found: dict[int, list[Span]] = defaultdict(list)

        def on_match(index: int, start: int, end: int, flags: int, context: object) -> None:
            found[index].append((start, end))

        if document.data:
            database.scan(document.data, match_event_handler=on_match, scratch=scratch)
        return {terms[index]: spans for index, spans in found.items()}


@lru_cache(maxsize=32)
def _database(terms: tuple[Term, ...]) -> Any:
    import hyperscan

    database = hyperscan.Database()
    database.compile(
        expressions=[_expression(term).encode() for term in terms],
        ids=list(range(len(terms))),
        flags=[
            hyperscan.HS_FLAG_SOM_LEFTMOST | (0 if term.case_sensitive else hyperscan.HS_FLAG_CASELESS)
            for term in terms
        ],
    )
    return database


def _expression(term: Term) -> str:
    return _JOINT.join("".join(_letter(char, term.case_sensitive) for char in word) for word in term.words())


def _letter(char: str, case_sensitive: bool) -> str:
    """Byte mode copes with invalid UTF-8 but folds only ASCII, so other letters are spelled out in every form."""
    forms = {char}
    if not char.isascii():
        if not case_sensitive:
            forms |= {case for case in (char.lower(), char.upper(), char.upper().lower()) if len(case) == 1}
            forms |= {"ς"} if "σ" in forms else set()
        forms |= {unicodedata.normalize("NFD", form) for form in forms}
    elif char in "'\"":
        forms |= set("‘’" if char == "'" else "“”")
    forms |= {"'"} if char in "‘’" else {'"'} if char in "“”" else set()
    spelled = ["".join(f"\\x{byte:02x}" for byte in form.encode()) for form in sorted(forms)]
    return spelled[0] if len(spelled) == 1 else f"(?:{'|'.join(spelled)})"


def _apart(data: bytes, candidates: list[Span], whole_word: bool) -> list[Span]:
    """hyperscan reports overlapping matches too, and has no Unicode word boundary."""
    spans, reached = [], 0
    for start, end in sorted(candidates):
        if start >= reached and (not whole_word or _stands_alone(data, start, end)):
            spans.append((start, end))
            reached = end
    return spans


def _stands_alone(data: bytes, start: int, end: int) -> bool:
    before = data[max(0, start - 4) : start].decode(errors="replace")[-1:]
    after = data[end : end + 4].decode(errors="replace")[:1]
    return not before.isalnum() and not after.isalnum()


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


def _regex_spans(data: bytes, term: Term) -> Iterator[Span]:
    for match in compile_regex(term.text, term.case_sensitive).finditer(data):
        start, end = match.span()
        if end > start and (not term.whole_word or _stands_alone(data, start, end)):
            yield start, end
