"""What office files, archives and binaries hold is found, or is known to be unread."""

import plistlib
import shutil
import subprocess
import zlib

import pytest

from tests.support.documents import png, zipped
from tests.support.project import verdict
from vendorprobe import limits
from vendorprobe.corpora.reading.files import open_file

SHOT, PROSE = png(800, 300), "Some words of prose. " * 40
BOUND, HOLDS = ("inconclusive", "incomplete", 0), ("holds", None, 0)


def count(project, term, files):
    return project.check(f'probe = "count"\nterms = ["{term}"]\nexpect = 0', files)


def links(*names):
    return "<r>{}</r>".format("".join(f'<Relationship Target="../media/{name}"/>' for name in names))


def word(text, name="1.png", picture=SHOT):
    parts = {"word/document.xml": f"<p>{text}</p>", "word/_rels/document.xml.rels": links(name)}
    return zipped({**parts, f"word/media/{name}": picture})


def deck(part):
    parts = {"[Content_Types].xml": "<t/>", "ppt/presentation.xml": "<p/>", "ppt/slides/slide1.xml": "<p>Title</p>"}
    return zipped({**parts, part: links("1.png"), "ppt/media/1.png": SHOT, "docProps/thumbnail.png": SHOT})


def open_document(text):
    content = f'<d><p>{text}</p><image href="Pictures/1.png"/></d>'
    return zipped({"mimetype": "x", "content.xml": content, "Pictures/1.png": SHOT})


PICTURED = {
    "heading.docx": (word("Scan"), BOUND),
    "drawing.docx": (word("Scan", "1.emf", b"\1\0\0\0"), BOUND),
    "illustrated.docx": (word(PROSE), HOLDS),
    "logo.docx": (word("Hello", picture=png(300, 300)), HOLDS),
    "screenshot.pptx": (deck("ppt/slides/_rels/slide1.xml.rels"), BOUND),
    "background.pptx": (deck("ppt/slideMasters/_rels/slideMaster1.xml.rels"), HOLDS),
    "heading.odt": (open_document("Scan"), BOUND),
    "illustrated.odt": (open_document(PROSE), HOLDS),
    "pictures.zip": (zipped({"d/": "", "d/1.png": SHOT, "d/.DS_Store": b"\0\0Bud1", "d/._1.png": b"\0\5Mac"}), BOUND),
    "nested.zip": (zipped({"a.md": "A", "b.md": "B", "c.zip": zipped({"1.png": SHOT})}), BOUND),
    "scan.zip": (zipped({"a.md": "A", "b.md": "B", "1.tif": SHOT}), BOUND),
    "illustrated.zip": (zipped({"a.md": "A", "b.md": "B", "1.png": SHOT}), HOLDS),
    "icons.zip": (zipped({"1.png": png(32, 16), "2.png": png(512, 512)}), HOLDS),
}


@pytest.mark.parametrize("name", PICTURED)
def test_pictures_in_a_container_make_a_bound_unless_they_illustrate_it(project, name):
    content, expected = PICTURED[name]
    assert verdict(count(project, "hebbian", {name: content})) == expected


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("soffice"), reason="LibreOffice is not installed")
@pytest.mark.parametrize("kind", ["xlsx", "ods", "xls"])
def test_a_spreadsheet_has_its_tab_and_its_cells(project, tmp_path, kind):
    (tmp_path / "Hebbian.csv").write_text("We don’t sell\nпамять\nun café\n", encoding="utf-8")
    options = [f"-env:UserInstallation={tmp_path.as_uri()}/profile", "--headless", "--infilter=CSV:44,34,76"]
    subprocess.run(["soffice", *options, "--convert-to", kind, "Hebbian.csv"], cwd=tmp_path, check=True)
    files = {f"a.{kind}": (tmp_path / f"Hebbian.{kind}").read_bytes()}
    assert all(count(project, term, files).value for term in ("hebbian", "don't sell", "память", "café"))


@pytest.mark.parametrize(("around", "found"), [("spreadsheet", 1), ("text", 0)])
def test_a_table_shows_its_name_only_on_a_tab(project, around, found):
    content = f'<{around} xmlns:t="t"><t:table t:name="Hebbian"><p>A cell</p></t:table></{around}>'
    assert count(project, "hebbian", {"a.ods": zipped({"mimetype": "x", "content.xml": content})}).value == found


SAID = "“We don’t sell” память, 記憶"
WIDE = {
    "a.plist": plistlib.dumps({"a": SAID}, fmt=plistlib.FMT_BINARY),
    "a.xls": b"\xd0\xcf\x11\xe0\0\0\0\0\x1a\0\1" + SAID.encode("utf-16-le"),
    "a.bin": b"\1\0\0\0\0\0" + SAID.encode("utf-16-le"),
}


@pytest.mark.parametrize("name", WIDE)
def test_utf16_in_a_binary_is_found_or_is_a_bound(project, name):
    files = {name: WIDE[name]}
    assert project.check("probe = 'quote'\ntext = '''\"We don't sell\"'''", files).value == 1
    assert count(project, "память", files).value == (name != "a.bin")
    assert verdict(count(project, "記憶", files)) == BOUND
    assert verdict(count(project, "hebbian", files)) == HOLDS


def test_an_old_office_file_keeps_western_text_in_single_bytes(project):
    assert count(project, "don't sell", {"a.doc": b"\xd0\xcf\x11\xe0\0\0\0\0We don\x92t sell"}).value == 1


PACKED = zlib.compress(b"by hebbian learning " * 3)
STREAMS = {
    **{f"level {level}": (zlib.compress(b"\0\0hebbian\0" * 3, level), 3) for level in (1, 3, 6, 9)},
    "after comments": (b"# Inventory\n# Project: hebbian\n" + PACKED, 4),
    "one after another": (PACKED * 2, 6),
    "a formula": (b"x^2 is hebbian", 1),
    "a binary": (b"x\x01\xff\0\0hebbian\0", 1),
}


@pytest.mark.parametrize(("content", "found"), STREAMS.values(), ids=STREAMS)
def test_a_zlib_stream_is_read_and_what_only_starts_like_one_is_too(project, content, found):
    result = count(project, "hebbian", {"a.dat": content})
    assert (result.value, result.exact) == (found, True)


def test_a_zlib_stream_that_is_cut_short_or_too_large_is_a_hole():
    assert open_file(PACKED[:-6], "").hole == "a damaged or encrypted archive"
    bomb = zlib.compress(bytes(limits.UNPACKED_BYTES + 1), 1)
    assert open_file(bomb, "").hole == "an archive past the limits of unpacking"
