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
from collections.abc import Iterator
from itertools import pairwise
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


def _page_text(page: Any) -> str:
    textpage = page.get_textpage()
    count = textpage.count_chars()
    raw = textpage.get_text_range()
    if len(raw) != count:
        handle = textpage.raw
        raw = "".join([chr(pdfium.FPDFText_GetUnicode(handle, index)) for index in range(count)])
    characters = list(raw)
    for unnamed in _UNNAMED.finditer(raw):
        is_hyphen = pdfium.FPDFText_IsHyphen(textpage, unnamed.start()) == 1
        characters[unnamed.start()] = "-\n" if is_hyphen else _TEX_LIGATURES.get(unnamed[0], "\ufffd")
    for index in _after_gutters(textpage):
        characters[index] = "\t" + characters[index]
    text = "".join(characters).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    text = re.sub("[\ufb00-\ufb06]", lambda ligature: unicodedata.normalize("NFKC", ligature[0]), text)
    text = _LOOSE_ACCENT.sub(_accented, text).replace("\r\n", "\n").replace("\u00ad\n", "-\n").replace("\u00ad", "")
    return "\n".join([text.replace(" \t", "\t"), *_annotations(page)])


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
