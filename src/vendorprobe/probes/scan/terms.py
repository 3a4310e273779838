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
from vendorprobe.corpora.reading import formats, wraps
from vendorprobe.probes.scan.document import Document, Unexaminable

Span = tuple[int, int]

# In UTF-8: hyphen, underscore, soft hyphen, the dashes U+2010 to U+2015, minus; then all that str.isspace accepts.
_DASH = r"[-_]|\xc2\xad|\xe2\x80[\x90-\x95]|\xe2\x88\x92"
_SPACE = r"[\t-\r\x1c- ]|\xc2[\x85\xa0]|\xe1\x9a\x80|\xe2\x80[\x80-\x8a\xa8\xa9\xaf]|\xe2\x81\x9f|\xe3\x80\x80"
_JOINT = rf"(?:{_DASH}|(?:{_SPACE})+|-\n[\t ]*)?"
NOT_ALPHANUMERIC = bytes(byte for byte in range(256) if not bytes([byte]).isalnum())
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


class _Scanner:
    """One hyperscan database, which reports the starts and ends of each expression's matches."""

    def __init__(self, expressions: tuple[tuple[str, int], ...]) -> None:
        import hyperscan

        with _compiling:
            self._database = _database(expressions)
            self._scratch = self._database and hyperscan.Scratch(self._database)

    def __call__(self, data: bytes) -> dict[int, Sequence[int]]:
        """Starts and ends by turns, packed: a common term has millions in a large file."""
        found: dict[int, array[int]] = defaultdict(lambda: array("Q"))

        def on_match(index: int, start: int, end: int, flags: int, context: object) -> None:
            found[index].extend((start, end))

        if data and self._database:
            self._database.scan(data, match_event_handler=on_match, scratch=self._scratch)
        return dict(found)


class _Scan(NamedTuple):
    offsets: dict[Term, Sequence[int]]
    # The terms whose words also follow each other with something else between them.
    parted: set[Term]


class Matcher:
    """The terms of one corpus. All are added before the first document is scanned. Not for use by two threads."""

    def __init__(self) -> None:
        self._terms: tuple[Term, ...] = ()

    def add(self, terms: Iterable[Term]) -> None:
        if new := {term for term in terms if not term.regex}.difference(self._terms):
            self._terms = tuple(sorted(new.union(self._terms)))
            for name in ("_scanner", "_letter_scanner", "_letterless"):
                self.__dict__.pop(name, None)

    def candidates(self, document: Document) -> set[Term]:
        """The literal terms that may be in the text as written, or in a rendition of it."""
        return document.derived(self._scan).offsets.keys() | self.possibly_seen(document)

    def possibly_seen(self, document: Document) -> set[Term]:
        """The literal terms that a rendition may have more of. Few documents have any, so few are ever rendered."""
        return document.derived(self._possibly_seen)

    def spans(self, document: Document, term: Term) -> Iterator[Span]:
        """In the text as written: left to right, without overlap."""
        if term.regex:
            return _regex_spans(document.data, term)
        return _apart(document.data, document.derived(self._scan).offsets.get(term, ()), term.whole_word)

    @cached_property
    def _scanner(self) -> _Scanner:
        """Each term's expression, then a looser one for each that has several words."""
        import hyperscan

        exact = [(_expression(t), hyperscan.HS_FLAG_SOM_LEFTMOST | _case_flag(t)) for t in self._terms]
        return _Scanner((*exact, *((_loose_expression(term), _case_flag(term)) for term in self._terms)))

    @cached_property
    def _letter_scanner(self) -> _Scanner:
        return _Scanner(tuple((_letters(term), _case_flag(term)) for term in self._terms))

    @cached_property
    def _letterless(self) -> set[Term]:
        return {term for term in self._terms if not _letters(term)}

    def _scan(self, document: Document) -> _Scan:
        found, terms = self._scanner(document.data), self._terms
        loose = ((index - len(terms), each) for index, each in found.items() if index >= len(terms))
        parted = {terms[index] for index, each in loose if len(each) > len(found.get(index, ()))}
        return _Scan({terms[index]: each for index, each in found.items() if index < len(terms)}, parted)

    def _possibly_seen(self, document: Document) -> set[Term]:
        scan, kind = document.derived(self._scan), document.text.format
        if kind is formats.PAGES:
            return set(self._terms)
        if kind.sketch is None:
            return scan.parted
        possible = scan.parted | self._letterless
        if kind in (formats.JSON, formats.YAML) and b"\\" in document.data:
            # The letters of an escape beside a whole word are not seen.
            possible |= {term for term in scan.offsets if term.whole_word}
        if document.sketch == document.data:
            return possible | self._with_more_letters(document.data, scan.offsets)
        # Only in markup is everything that looks like a tag sure to be one. Elsewhere a reader may see its letters.
        if kind is not formats.MARKUP:
            possible |= self._with_more_letters(document.data, scan.offsets)
        return possible | self._with_more_letters(document.sketch)

    def _with_more_letters(self, data: bytes, offsets: dict[Term, Sequence[int]] | None = None) -> set[Term]:
        """The terms that a text has more of once all but its letters and digits is taken out."""
        if not (lettered := self._letter_scanner(data.translate(None, NOT_ALPHANUMERIC))):
            return set()
        terms = self._terms
        if offsets is None:
            offsets = {terms[index]: each for index, each in self._scanner(data).items() if index < len(terms)}
        return {terms[index] for index, each in lettered.items() if len(each) > len(offsets.get(terms[index], ()))}


@lru_cache(maxsize=32)
def _database(expressions: tuple[tuple[str, int], ...]) -> Any:
    """Each is known by its place. An empty one matches nothing."""
    import hyperscan

    if not (ids := [index for index, (expression, _) in enumerate(expressions) if expression]):
        return None
    database = hyperscan.Database()
    database.compile(
        expressions=[expressions[index][0].encode() for index in ids],
        ids=ids,
        flags=[expressions[index][1] for index in ids],
    )
    return database


def _case_flag(term: Term) -> int:
    import hyperscan

    return 0 if term.case_sensitive else int(hyperscan.HS_FLAG_CASELESS)


def _letters(term: Term) -> str:
    return re.sub("[^0-9A-Za-z]", "", unicodedata.normalize("NFC", term.text))


def _loose_expression(term: Term) -> str:
    runs = re.findall(r"[^\W_]+", unicodedata.normalize("NFC", term.text))
    spelled = ["".join(_letter(char, term.case_sensitive) for char in run) for run in runs]
    return wraps.BETWEEN_WORDS.join(spelled) if len(runs) > 1 else ""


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
        if start >= reached and (not whole_word or stands_alone(data, start, end)):
            yield start, end
            reached = end


def stands_alone(data: bytes, start: int, end: int) -> bool:
    before = data[max(0, start - 4) : start].decode(errors="replace")[-1:]
    after = data[end : end + 4].decode(errors="replace")[:1]
    follows_an_escape = data.endswith((b"\\n", b"\\t"), 0, start)
    return (follows_an_escape or not before.isalnum()) and not after.isalnum()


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
