"""Finds the passages that a text puts between quotation marks."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from vendorprobe.probes.text.prose import normalise

# Each opening mark, and those that close it. Editors mix straight and curly, so either closes either.
_CLOSERS = {'"': '"”', "“": '"”', "„": '“”"', "‟": "”", "«": "»", "»": "«»", "”": "”", "＂": "＂"}
_CLOSERS |= {"'": "'’", "‘": "'’", "‚": "‘’", "‹": "›", "›": "‹›", "「": "」", "『": "』", "｢": "｣", "〝": "〞〟"}
_SINGLE = "'‘’‚‹›"
MARKS = "".join(sorted({*_CLOSERS, *"".join(_CLOSERS.values())}))
# Whatever stands around these, they open a quotation, or close the one that is open.
_ALWAYS_OPEN, _ALWAYS_CLOSE = "“„‟«「『｢〝＂", "”»«›‹」』｣〞〟＂"
_OMISSION = re.compile(
    r"(?:\[|(?<!\w)\() ?(?:\.\.\.|…+|\. \. \.) ?[\])]|\.{3,4}(?![)\]}])|(?<!\S)\. \. \.(?: \.)?(?!\S)|[…⋯]+"
)
_YEAR, _DECADE = re.compile(r"['‘]\d\d\b"), re.compile(r"['‘]\d0s\b")
_POSSESSIVE_OR_INCHES = re.compile(r"s['’] |\d\"")
# An apostrophe for what is left out of a word, or of a year that the words before it show to be one.
_SHORTENED = re.compile(
    r"['‘](?:em|til|tis|twas)\b|(?:(?<=\b(?:in|of|by) )|(?<=\bsince ))['‘]\d\d\b(?!\W\w+['’])|['‘]\d\d\b[^'’\"“]*[\"“]",
    re.I,
)
# With these a sentence goes on, and no name of a source starts.
_GOES_ON = r"(?! *(?i:and|but|or|yet|so|except|unless|if|though|although|we)\b)"
# A few words that name a source. They end as a sentence does only in a name or a date, such as Acme Inc.
SOURCE = rf"{_GOES_ON}(?=.{{1,120}}\Z)(?:.*[^.!?…。]|.*(?<!\S)[A-Z\d]\S* [A-Z\d]\S*\.)\Z"
# In brackets, and no sentence of four words or more.
_ASIDE = rf"[(\[]{_GOES_ON}(?!(?:[^() ]+ ){{3,}}[a-z]+[.!?][)\]])[^()]{{1,120}}[)\]]"
_SAYS = "(?:says|said|writes|wrote|states|stated|according to)"
_ATTRIBUTION = re.compile(
    rf"[.,]? ?(?:(?:[—–―]|--?){SOURCE}|{_SAYS}(?: \S+){{1,6}}|{_GOES_ON}(?:\S+ ){{1,5}}{_SAYS}\.?"
    rf"|(?:{_ASIDE}[.,]? ?){{1,3}})"
)
_ATTRIBUTION_CHARACTERS = 400
_UNSPACED = re.compile("[\u0e00-\u0e7f\u3000-\u9fff\uff00-\uffef]")


@dataclass(frozen=True)
class Paragraph:
    text: str
    # Of its first line in the article, where that is known.
    line: int | None = None
    # A block quotation, which needs no marks.
    quoted: bool = False

    def line_at(self, position: int) -> int | None:
        return self.line and self.line + self.text.count("\n", 0, position)


@dataclass(frozen=True)
class Quotation:
    text: str
    line: int | None
    # A double mark that nothing closes: `text` is what follows it, and may not be a quotation at all.
    unclosed: bool = False
    # If it is one part of a quotation with ellipses, all the parts.
    parts: tuple[str, ...] = ()

    @property
    def words(self) -> int:
        """Where a script has no spaces, two characters count as a word."""
        text = " ".join(self.parts) or self.text
        return len(text.split()) + len(re.findall("[\u0e00-\u0e7f\u3040-\u9fff]{2}", text))


def quotations(paragraph: Paragraph) -> Iterator[Quotation]:
    """The outermost ones, in order. One with an ellipsis is given as its parts, since each must be contiguous."""
    text = paragraph.text
    spans = list(_spans(text))
    if paragraph.quoted and not _is_all_marked(text, spans):
        spans = [(len(text) - len(text.lstrip()), len(text), False)]
    for start, end, unclosed in spans:
        pieces = [text[start:end]] if unclosed else _OMISSION.split(text[start:end])
        parts = tuple(part for part in map(normalise, pieces) if part.strip(".,;: "))
        for part in parts:
            yield Quotation(part, paragraph.line_at(start), unclosed, parts if len(parts) > 1 else ())


def _is_all_marked(text: str, spans: list[tuple[int, int, bool]]) -> bool:
    """A few words may follow the last mark, to say who said it. They may have a title in marks of its own."""
    start = 0
    for first, end, unclosed in spans:
        if unclosed or any(map(str.isalpha, text[start:first])):
            return False
        if len(text) - end < _ATTRIBUTION_CHARACTERS and _ATTRIBUTION.fullmatch(" ".join(text[end + 1 :].split())):
            return True
        start = end
    return bool(spans) and not any(map(str.isalpha, text[start:]))


def _spans(text: str) -> Iterator[tuple[int, int, bool]]:
    opened: list[int] = []
    closed: list[tuple[int, int]] = []
    for mark in re.finditer(f"[{MARKS}]", text):
        at = mark.start()
        if mark[0] not in _SINGLE:
            # A single mark that is still open here was an apostrophe, unless this mark opens a quotation inside it.
            while opened and text[opened[-1]] in _SINGLE and not _opens(text, at):
                opened.pop()
        elif opened and _POSSESSIVE_OR_INCHES.match(text, at - 1) and _SHORTENED.match(text, opened[-1], at + 1):
            opened.pop()
            continue
        if opened and mark[0] in _CLOSERS[text[opened[-1]]] and _closes(text, at, text[opened[-1]]):
            start = opened.pop()
            while closed and closed[-1][0] > start:
                closed.pop()
            closed.append((start + 1, at))
        elif _opens(text, at):
            # Within single marks, '99 is a year.
            if not (opened and text[opened[-1]] in _SINGLE and _YEAR.match(text, at)):
                opened.append(at)
        elif not opened and closed and _closes_instead(text, at, *closed[-1]):
            closed[-1] = closed[-1][0], at
        elif not opened and mark[0] == '"' and not _POSSESSIVE_OR_INCHES.match(text, max(0, at - 1)):
            opened.append(at)
    unclosed = [(at + 1, min(len(text), at + 60), True) for at in opened if text[at] not in _SINGLE][:1]
    yield from sorted([*((start, end, False) for start, end in closed), *unclosed])


def _opens(text: str, at: int) -> bool:
    mark, before, after = text[at], text[at - 1 : at] if at else " ", text[at + 1 : at + 2] or " "
    if mark in _ALWAYS_OPEN or (mark in "\"'‘" and _UNSPACED.match(before) and not after.isspace()):
        return True
    starts_a_word = (before.isspace() or before in "([{—–-/:,;…=*_>\"“'‘„»") and not after.isspace()
    # Swedish and Finnish open with ”, and German and Danish with ».
    return starts_a_word and (mark in '"”»' or (mark in "'‘‚‹›" and not _DECADE.match(text, at)))


def _closes(text: str, at: int, opener: str) -> bool:
    mark, before, after = text[at], text[at - 1], text[at + 1 : at + 2]
    if mark in _ALWAYS_CLOSE or opener == "„" or _UNSPACED.match(after):
        return True
    # A footnote's number may follow the mark, and so may a Korean particle.
    is_in_a_word = after.isalpha() and not "가" <= after <= "힣"
    is_in_a_number = after.isdigit() and (before.isdigit() or before in "([=:")
    return not (before.isspace() and after.strip()) and not is_in_a_word and not is_in_a_number


def _closes_instead(text: str, at: int, start: int, end: int) -> bool:
    """Whether the quotation before this spare mark was cut short, as at the apostrophe of ‘our users’ data’."""
    opener = text[start - 1]
    fits = text[at] in _CLOSERS[opener] and _closes(text, at, opener) and not _POSSESSIVE_OR_INCHES.match(text, at - 1)
    return fits and bool(_POSSESSIVE_OR_INCHES.match(text, end - 1))
