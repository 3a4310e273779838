"""Finds terms: all of a corpus's literal terms in one hyperscan pass, regular expressions with RE2."""

import re
import threading
import time
import unicodedata
from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, cached_property, lru_cache
from typing import Any, NamedTuple

from vendorprobe.audit.fields import SEPARATOR
from vendorprobe.probes.scan.document import Document, Unexaminable

Span = tuple[int, int]

# In UTF-8: hyphen, underscore, soft hyphen, the dashes U+2010 to U+2015, minus; then all that str.isspace accepts.
_DASH = r"[-_]|\xc2\xad|\xe2\x80[\x90-\x95]|\xe2\x88\x92"
_SPACE = r"[\t-\r\x1c- ]|\xc2[\x85\xa0]|\xe1\x9a\x80|\xe2\x80[\x80-\x8a\xa8\xa9\xaf]|\xe2\x81\x9f|\xe3\x80\x80"
_JOINT = f"(?:{_DASH}|(?:{_SPACE})+)?"
_REGEX_SECONDS, _REGEX_SECONDS_PER_BYTE, _REGEX_SECONDS_PER_MATCH = 1, 2e-7, 1e-4
_STRAIGHT = {"‘": "'", "’": "'", "“": '"', "”": '"'}
_compiling = threading.Lock()


class Term(NamedTuple):
    """Something to count, with the options that it is matched under."""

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

    def for_git_log(self) -> str:
        """As near as a POSIX extended expression comes."""
        return "[-_ ]?".join(re.sub(r"[][\\.^$*+?(){}|]", r"\\\g<0>", word) for word in self.words())

    def for_grep(self) -> str:
        """As near as a line-by-line `grep -P` comes."""
        pattern = self.text if self.regex else r"(?:[-_]|\s+)?".join(map(re.escape, self.words()))
        return f"(?<![[:alnum:]])(?:{pattern})(?![[:alnum:]])" if self.whole_word else pattern


class Matcher:
    """The terms of one corpus. All are added before the first document is scanned. Not for use by two threads."""

    def __init__(self) -> None:
        self._terms: set[Term] = set()

    def add(self, terms: Iterable[Term]) -> None:
        if new := {term for term in terms if not term.regex} - self._terms:
            self._terms |= new
            self.__dict__.pop("_compiled", None)

    def candidates(self, document: Document) -> Iterable[Term]:
        """The literal terms that may have spans."""
        return document.derived(self._scan).keys()

    def spans(self, document: Document, term: Term) -> Iterator[Span]:
        """Left to right, without overlap."""
        if term.regex:
            return _regex_spans(document.data, term)
        return _apart(document.data, document.derived(self._scan).get(term, ()), term.whole_word)

    @cached_property
    def _compiled(self) -> tuple[tuple[Term, ...], Any, Any]:
        import hyperscan

        terms = tuple(sorted(self._terms))
        with _compiling:
            database = _database(terms)
            return terms, database, hyperscan.Scratch(database)

    def _scan(self, document: Document) -> dict[Term, Sequence[int]]:
        """Starts and ends by turns, packed: a common term has millions in a large file."""
        terms, database, scratch = self._compiled
        found: dict[int, array[int]] = defaultdict(lambda: array("Q"))

        def on_match(index: int, start: int, end: int, flags: int, context: object) -> None:
            found[index].extend((start, end))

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
        if "σ" in forms and not case_sensitive:
            forms.add("ς")
        forms |= {unicodedata.normalize("NFD", form) for form in forms}
    elif char in "'\"":
        forms |= set("‘’" if char == "'" else "“”")
    forms |= set(_STRAIGHT.get(char, ""))
    spelled = ["".join(f"\\x{byte:02x}" for byte in form.encode()) for form in sorted(forms)]
    return spelled[0] if len(spelled) == 1 else f"(?:{'|'.join(spelled)})"


def _apart(data: bytes, candidates: Sequence[int], whole_word: bool) -> Iterator[Span]:
    """hyperscan reports overlapping matches too, and has no Unicode word boundary."""
    reached, offsets = 0, iter(candidates)
    for start, end in zip(offsets, offsets, strict=True):
        if start >= reached and (not whole_word or _stands_alone(data, start, end)):
            yield start, end
            reached = end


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
    edged = compile_regex(rf"(?:^|[^\pL\pN])({term.text})(?:[^\pL\pN]|$)", term.case_sensitive)
    data, position = data.decode(errors="surrogateescape").encode(errors="replace"), 0
    while position <= len(data) and (match := edged.search(data, position)):
        yield match.span(1)
        position = max(match.end(1), position + 1)
