"""The reader itself, without the process that caps its time and memory."""

import io
import zlib

import pypdf
import pytest
from pypdf.annotations import Text

from tests.support.documents import SCAN, line, page, pdf
from vendorprobe.corpora.reading.pdf_worker import read

PLAIN = pdf(page("The memory is off."))


def edited(edit):
    writer, buffer = pypdf.PdfWriter(clone_from=io.BytesIO(PLAIN)), io.BytesIO()
    edit(writer)
    writer.write(buffer)
    return buffer.getvalue()


def noted(writer):
    writer.add_annotation(0, Text(rect=(10, 10, 20, 20), text="A hebbian note"))


@pytest.mark.parametrize(
    ("content", "text"),
    [
        (pdf(page("One", "two"), "", page("three")), "One\ntwo\n\f\n\fthree\n\f"),
        (pdf(line("Left") + line("right", x=300)), "Left\tright\n\f"),
        (pdf(page(r"A \256le")), "A file\n\f"),
        (pdf(page(r"caf\302e, tr\301es \301a")), "café, très `a\n\f"),
        (pdf(page("It is heb-", "bian")), "It is heb-\nbian\n\f"),
        (pdf(page("word " * 45) + SCAN), "word " * 45 + "\n\f"),
        (edited(noted), "The memory is off.\nA hebbian note\n\f"),
    ],
    ids=["pages", "columns", "ligature", "accents", "hyphen", "text on a picture", "note"],
)
def test_the_text_is_what_a_reader_sees(content, text):
    assert read(content, 10) == (text, None)


STREAM = zlib.compress(page("The memory is off.").encode())
HOLES = {
    "a scan": (pdf(page("Text"), SCAN), "pages that are pictures"),
    "a scan with a caption": (pdf(page("Figure 1") + SCAN), "pages that are pictures"),
    "outlines": (pdf(page("1") + "9 9 5 5 re f\n" * 50), "pages that are pictures"),
    "unnamed glyphs": (pdf(page(r"The mem\001ory is off")), "letters that its fonts do not name"),
    "an attachment": (edited(lambda writer: writer.add_attachment("a.txt", b"hebbian")), "attached files"),
    "a password": (edited(lambda writer: writer.encrypt("secret")), "a password"),
    "no end": (PLAIN.replace(b"%%EOF", b""), "damage"),
    "no body": (b"%PDF-1.4\n", "damage"),
    "a short stream": (pdf(STREAM[:-12]), "damage"),
    "a broken stream": (pdf(b"XX" + STREAM), "damage"),
    "length": (pdf(*[page("Text")] * 11), "too many pages"),
}


@pytest.mark.parametrize(("content", "hole"), HOLES.values(), ids=HOLES)
def test_what_was_not_read_is_named(content, hole):
    assert read(content, 10)[1] == hole
