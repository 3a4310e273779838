"""A program that turns PDFs into text with PDFium: each comes on standard input, after a line with its size.

PDFium serves one thread at a time and inflates whatever it is given, so it has a process of its own, with a cap on
memory and time. For each PDF this prints a line of JSON: its text, and why that is not all of it.
"""

import contextlib
import ctypes
import json
import re
import resource
import signal
import sys
import unicodedata
import zlib
from collections.abc import Iterable, Iterator
from itertools import groupby, pairwise
from typing import Any

import pypdfium2
import pypdfium2.raw as pdfium

# Where TeX's two font encodings keep their ligatures. Its bitmap fonts do not name them.
_TEX_LIGATURES = {"\x0b": "ff", "\x0c": "fi", "\x0e": "ffi", "\x0f": "ffl"}
_TEX_LIGATURES |= {"\x1b": "ff", "\x1c": "fi", "\x1d": "fl", "\x1e": "ffi", "\x1f": "ffl"}
_UNNAMED = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ue000-\uf8ff\ufffd\ufffe]")
_UNNAMED_IN_A_WORD = re.compile("[a-z]{2}\ufffd[a-z]|[a-z]\ufffd[a-z]{2}|(?<!\\S)\ufffd[a-z]{2}")
# A logo or a formula has a few unnamed glyphs. A page with more than this share of them is in such a font.
_UNNAMED_SHARE = 0.2
_LOOSE_ACCENT = re.compile("([´`¨ˆ˜ˇ])([aeiouyncszAEIOUıN])")
_COMBINING = dict(zip("´`¨ˆ˜ˇ", "\u0301\u0300\u0308\u0302\u0303\u030c", strict=True))
_FLATE_STREAM = re.compile(rb"/Filter\s*\[?\s*/FlateDecode(?:(?!endobj|stream).){0,400}stream\r?\n", re.S)
# A page with fewer characters than this says what it has to say in its pictures, if they cover this much of it.
_FEW_CHARACTERS, _COVERED = 200, 0.3
# Text that was turned into outlines is a path for each letter or line.
_MANY_PATHS = 40
# A gap between columns, in heights of the text beside it.
_GUTTER = 1.2
_STEP = 1 << 20
_FEW_GLYPHS = 32
# As `pages` describes them.
_NARROW_GAP, _RAISED = "\u200a", "\u2006"
_LINE = re.compile(r"[^\r\n]+")
_LONE_LETTER = re.compile(r" [^\W\daAI](?!\S)|^[^\W\daAI] |^\w \w(?!\S)")
_TWO_LETTERS = re.compile(r"[^\W\d]{2}")
# In heights of a line: the least and the most that letters are spaced by, and the least that a space adds to it.
_LEAST_SPACING, _MOST_SPACING, _SPACE = 0.03, 1.0, 0.17
# How many gaps on either side tell how the letters are spaced.
_GAPS_AROUND = 4
# What a footnote's mark may start with. PDFium ends the line after a raised letter.
_MARK = re.compile(r"[\d*†‡\[]|[a-z](?=\r)")
_NUMBER_OF_A_NOTE = re.compile(r"\d[^\W\d]{2}")
# How far a mark is raised, in heights of the line.
_LEAST_RISE, _MOST_RISE = 0.15, 0.7
# PDFium gives some of its words backwards, and swaps the letters of its ligatures.
_ARABIC = re.compile("[\u0620-\u06d3\ufb50-\ufdff\ufe70-\ufefc]{2}")


def _page_text(page: Any) -> str:
    textpage = page.get_textpage()
    raw = _glyphs(textpage, 0, textpage.count_chars())
    characters = list(raw)
    for unnamed in _UNNAMED.finditer(raw):
        is_hyphen = pdfium.FPDFText_IsHyphen(textpage, unnamed.start()) == 1
        characters[unnamed.start()] = "-\n" if is_hyphen else _TEX_LIGATURES.get(unnamed[0], "\ufffd")
    narrow = set(_between_spaced_letters(textpage, raw))
    for index in narrow:
        characters[index] = _NARROW_GAP
    _set_off_marks(textpage, raw, characters)
    for index in _after_gutters(textpage):
        if index - 1 not in narrow:
            characters[index] = "\t" + characters[index]
    text = "".join(characters).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    text = re.sub("[\ufb00-\ufb06]", lambda ligature: unicodedata.normalize("NFKC", ligature[0]), text)
    text = _LOOSE_ACCENT.sub(_accented, text).replace("\r\n", "\n").replace("\u00ad\n", "-\n").replace("\u00ad", "")
    return "\n".join([text.replace(" \t", "\t"), *_annotations(page)])


def _glyphs(textpage: Any, start: int, count: int) -> str:
    """One character for each. PDFium's own text leaves a few out, and asking for each by itself is slow."""
    if count <= _FEW_GLYPHS:
        return "".join(chr(pdfium.FPDFText_GetUnicode(textpage.raw, index)) for index in range(start, start + count))
    if len(text := str(textpage.get_text_range(start, count))) == count:
        return text
    return _glyphs(textpage, start, count // 2) + _glyphs(textpage, start + count // 2, count - count // 2)


def _accented(found: re.Match[str]) -> str:
    """TeX sets an accent as a glyph of its own, before its letter. At the start of a word, ` opens a quotation."""
    if found[1] == "`" and not found.string[: found.start()][-1:].isalpha():
        return found[0]
    return unicodedata.normalize("NFC", found[2].replace("ı", "i") + _COMBINING[found[1]])


def _after_gutters(textpage: Any) -> Iterator[int]:
    boxes = [textpage.get_rect(index) for index in range(textpage.count_rects())]
    for (_, bottom, right, top), (left, next_bottom, _, next_top) in pairwise(boxes):
        if (
            next_bottom < top
            and bottom < next_top
            and left - right > _GUTTER * max(top - bottom, next_top - next_bottom)
        ):
            index = textpage.get_index(left, (next_bottom + next_top) / 2, 2, next_top - next_bottom)
            if index:
                yield index


def _between_spaced_letters(textpage: Any, raw: str) -> Iterator[int]:
    """The spaces that PDFium made up where a gap is no wider than those between the letters around it."""
    for glyphs in _spaced_runs(textpage, raw):
        gaps = _gaps(textpage, glyphs)
        for number, (index, following) in enumerate(pairwise(glyphs)):
            around = slice(max(0, number - _GAPS_AROUND), number + _GAPS_AROUND + 1)
            if following == index + 2 and sum(raw[each].isalpha() for each in glyphs[around]) > 1:
                # Kerning narrows a few gaps, and up to half of them part words.
                spacing = sorted(gaps[around])[len(gaps[around]) // 3]
                if _LEAST_SPACING < spacing < _MOST_SPACING and gaps[number] < spacing + _SPACE:
                    yield index + 1


def _spaced_runs(textpage: Any, raw: str) -> Iterator[list[int]]:
    """The glyphs from one space that the file has to the next, in the lines whose letters may be spaced."""

    def is_a_space(index: int) -> bool:
        return raw[index] == " " and pdfium.FPDFText_IsGenerated(textpage.raw, index) == 0

    for line in _LINE.finditer(raw):
        if _may_be_spaced(textpage, line):
            for _, run in groupby(range(*line.span()), is_a_space):
                yield [index for index in run if raw[index] != " "]


def _may_be_spaced(textpage: Any, line: re.Match[str]) -> bool:
    """To measure every glyph would take several times as long as to read the page."""
    if _LONE_LETTER.search(line[0]):
        return True
    pair = _TWO_LETTERS.search(line.string, *line.span())
    return pair is not None and _gaps(textpage, range(*pair.span()))[0] > _LEAST_SPACING


def _gaps(textpage: Any, glyphs: Iterable[int]) -> list[float]:
    """From each to the next, in heights of the line."""
    boxes = [_box(textpage, index) for index in glyphs]
    return [(box.left - last.right) / (last.top - last.bottom or 1) for last, box in pairwise(boxes)]


def _box(textpage: Any, index: int) -> Any:
    """The room that its font gives a glyph, not its ink."""
    pdfium.FPDFText_GetLooseCharBox(textpage.raw, index, box := pdfium.FS_RECTF())
    return box


def _baseline(textpage: Any, index: int) -> float:
    pdfium.FPDFText_GetCharOrigin(textpage.raw, index, ctypes.c_double(), y := ctypes.c_double())
    return y.value


def _is_raised(textpage: Any, index: int, beside: int) -> bool:
    if (rise := _baseline(textpage, index) - _baseline(textpage, beside)) <= 0:
        return False
    mark, box = _box(textpage, index), _box(textpage, beside)
    height, gap = box.top - box.bottom, max(mark.left - box.right, box.left - mark.right)
    return bool(_LEAST_RISE * height < rise < _MOST_RISE * height and abs(gap) < _SPACE * height)


def _set_off_marks(textpage: Any, raw: str, characters: list[str]) -> None:
    """PDFium runs a footnote's mark into the word beside it, and often breaks the line there."""
    for digit in (found.start() for found in _NUMBER_OF_A_NOTE.finditer(raw)):
        if _is_raised(textpage, digit, digit + 1):
            characters[digit] += _NARROW_GAP
    for word, start, end in _marks_after_words(textpage, raw):
        characters[word + 1 : start] = [""] * (start - word - 1)
        characters[start] = _RAISED + characters[start]
        characters[end - 1] += _RAISED
        if raw.startswith("\r\n", end) and _baseline(textpage, end + 2) == _baseline(textpage, word):
            characters[end : end + 2] = "", ""


def _marks_after_words(textpage: Any, raw: str) -> Iterator[tuple[int, int, int]]:
    """The last glyph of each word, and the start and the end of its mark."""
    end = 0
    for start in (found.start() for found in _MARK.finditer(raw)):
        word = start - 3 if raw.endswith("\r\n", 0, start) else start - 1
        if word >= end and raw[word] != " " and _is_raised(textpage, start, word):
            level, end = _baseline(textpage, start), start + 1
            while end < len(raw) and raw[end] != "\r" and _baseline(textpage, end) == level:
                end += 1
            end = start + len(raw[start:end].rstrip())
            yield word, start, end


def _annotations(page: Any) -> Iterator[str]:
    """Notes, and what is typed into a form."""
    for index in range(pdfium.FPDFPage_GetAnnotCount(page)):
        annotation = pdfium.FPDFPage_GetAnnot(page, index)
        for key in (b"Contents", b"V"):
            if (size := pdfium.FPDFAnnot_GetStringValue(annotation, key, None, 0)) > 2:
                buffer = (ctypes.c_ushort * (size // 2))()
                pdfium.FPDFAnnot_GetStringValue(annotation, key, buffer, size)
                yield bytes(buffer)[:-2].decode("utf-16-le", "replace").replace("\f", "\n")
        pdfium.FPDFPage_CloseAnnot(annotation)


def _is_a_picture(page: Any, text: str) -> bool:
    if len(text) >= _FEW_CHARACTERS:
        return False
    objects = list(page.get_objects())
    if not text.strip():
        return bool(objects)
    boxes = [each.get_bounds() for each in objects if each.type == pdfium.FPDF_PAGEOBJ_IMAGE]
    width, height = page.get_size()
    is_covered = sum((right - left) * (top - bottom) for left, bottom, right, top in boxes) > _COVERED * width * height
    return is_covered or sum(each.type == pdfium.FPDF_PAGEOBJ_PATH for each in objects) > _MANY_PATHS + len(text)


def _is_damaged(content: bytes) -> bool:
    """PDFium carries on in silence without the text of a stream that is broken, or of a file that was cut short."""
    if b"%%EOF" not in content[-4096:]:
        return True
    for found in () if b"/Encrypt" in content else _FLATE_STREAM.finditer(content):
        if b"/Image" in content[content.rfind(b"obj", 0, found.start()) : found.end()]:
            continue
        inflater, rest = zlib.decompressobj(), content[found.end() : content.find(b"endstream", found.end())]
        is_empty = not rest.strip()
        try:
            while not inflater.eof and inflater.decompress(rest, _STEP):
                rest = inflater.unconsumed_tail
        except zlib.error:
            return not is_empty
        if not inflater.eof and not is_empty:
            return True
    return False


def read(content: bytes, most_pages: int) -> tuple[str, str | None]:
    try:
        with contextlib.closing(pypdfium2.PdfDocument(content)) as document:
            if len(document) > most_pages:
                return "", "too many pages"
            texts, holes = [], []
            for page in document:
                texts.append(text := _page_text(page))
                if _is_a_picture(page, text):
                    holes.append("pages that are pictures")
                page.close()
            if document.count_attachments():
                holes.append("attached files")
    except pypdfium2.PdfiumError as error:
        return "", "a password" if "password" in str(error).lower() else "damage"
    text = "\n\f".join(texts) + "\n\f"
    if _is_damaged(content):
        return text, "damage"
    if _UNNAMED_IN_A_WORD.search(text) or any(each.count("\ufffd") > _UNNAMED_SHARE * len(each) for each in texts):
        holes.append("letters that its fonts do not name")
    if _ARABIC.search(text):
        holes.append("Arabic, whose letters may be out of order")
    return text, holes[0] if holes else None


def serve(most_pages: int, most_bytes: int, seconds: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    with contextlib.suppress(ValueError):  # macOS has no such limit
        resource.setrlimit(resource.RLIMIT_DATA, (most_bytes, most_bytes))
    print("ready", flush=True)
    while size := sys.stdin.buffer.readline():
        # Processor time, so that a busy machine changes no result. The signal ends the process.
        signal.setitimer(signal.ITIMER_PROF, seconds)
        print(json.dumps(read(sys.stdin.buffer.read(int(size)), most_pages)), flush=True)


if __name__ == "__main__":
    serve(*map(int, sys.argv[1:]))
