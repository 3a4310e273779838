"""A file that can't be read whole keeps a zero from holding, and one that can is counted rightly."""

import io
import os
import struct
import tarfile
import zipfile

import pytest

from tests.support.documents import png, zipped
from tests.support.project import verdict
from vendorprobe import limits

ABSENT = 'probe = "count"\nterms = ["hebbian"]\nexpect = 0\n'


def bzipped():
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_BZIP2) as archive:
        archive.writestr("a.txt", "hebbian")
    return buffer.getvalue()


def word(body, **more):
    return zipped({"word/document.xml": f'<w:document xmlns:w="w">{body}</w:document>', **more})


HOLES = {
    "a.br": (b"\x0b\x03\x80hebb", "a packed format that is not read"),
    "a.docx": (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + "EncryptedPackage".encode("utf-16-le"), "an encrypted document"),
    "a.pdf": (b"\0\0\0\0 no header", "a damaged PDF"),
    "a.zip": (bzipped(), "an archive past the limits of unpacking"),
    "scan.docx": (word("<w:p/>", **{"word/media/1.png": png(4, 4)}), "a document of pictures"),
    "deep.docx": (word("<w:p>" * 3000 + "</w:p>" * 3000), "a damaged or encrypted archive"),
}


@pytest.mark.parametrize("name", HOLES)
def test_an_unread_file_is_named_with_its_cause(project, name):
    content, cause = HOLES[name]
    result = project.check(ABSENT, {name: content})
    assert verdict(result) == ("inconclusive", "incomplete", 0)
    assert [(gap.path, gap.cause) for gap in result.coverage.holes] == [(name, cause)]


def test_a_pipe_is_a_hole_and_a_link_is_not_followed(project):
    project.write({"docs/a.txt": "memory", "outside.txt": "hebbian"})
    (project.root / "docs/link.txt").symlink_to("../outside.txt")
    assert verdict(project.check(ABSENT)) == ("holds", None, 0)
    os.mkfifo(project.root / "docs/pipe")
    assert [gap.cause for gap in project.check(ABSENT).coverage.holes] == ["not a regular file"]


def tar_with_a_folder():
    folder, file = tarfile.TarInfo("d"), tarfile.TarInfo("d/a.txt")
    folder.type, file.size = tarfile.DIRTYPE, 7
    with tarfile.open(fileobj=(buffer := io.BytesIO()), mode="w") as archive:
        archive.addfile(folder)
        archive.addfile(file, io.BytesIO(b"hebbian"))
    return buffer.getvalue()


COUNTS = {
    "a.tar": (tar_with_a_folder(), 1),
    "two.zip": (zipped({"a.txt": "hebbian", "b.txt": "hebbian, hebbian"}), 3),
    "a.rtf": (r"{\rtf1 heb\u98?ian}", 1),
    "field.docx": (word("<w:p><w:t>heb</w:t><w:instrText>PAGE</w:instrText><w:t>bian</w:t></w:p>"), 1),
    "a.mp3": (b"ID3\0\0\0" + struct.pack(">I", 1), 0),
    "large.mp4": (bytes(5000), 0),
}


@pytest.mark.parametrize("name", COUNTS)
def test_the_count_is_of_what_a_reader_would_see(project, name):
    content, count = COUNTS[name]
    result = project.check(ABSENT, {name: content})
    assert (result.value, result.exact) == (count, True)


def test_a_quote_is_not_missing_from_a_file_whose_letters_are_unknown(project):
    result = project.check('probe = "quote"\ntext = "память выключена"', {"a.txt": "память выключена".encode("cp1251")})
    assert (result.outcome, result.reason) == ("inconclusive", "incomplete")


@pytest.mark.parametrize(
    ("keys", "text", "value"),
    [
        ("terms = ['weight|weights']\nregex = true\nwhole_word = true", "weight weights,weight lightweight weighté", 3),
        ("terms = ['a\\d']\nregex = true\nwhole_word = true", "a1\na2 a33 ba4", 2),
        ("terms = ['v(\\d)']\nregex = true\nwhole_word = true\nunit = 'values'", "v1 v22 xv3 v4", ["1", "4"]),
        ("terms = ['\\Qa.b\\E']\nregex = true", "a.b axb", 1),
        ("terms = ['ΛΟΓΟΣ']", "λογος λογοσ", 2),
        ("terms = ['Hebb']\ncase_sensitive = true", "Hebb hebb HEBB", 1),
        ("terms = ['heb(bian)']\nregex = true\nunit = 'values'", "heb**bian**", ["bian"]),
        ("terms = ['hebbian']\nexcept = [{ path = '*', text = 'not', why = 'So.' }]", "not heb**bian**\n\nhebbian", 1),
        (
            "terms = ['hebbian']\nexcept = [{ path = '*', text = 'not', why = 'So.' }]",
            "not hebbian\n" * (limits.HITS + 1) + "hebbian",
            1,
        ),
    ],
    ids=range(9),
)
def test_terms_are_counted_as_their_keys_say(project, keys, text, value):
    result = project.check(f'probe = "count"\npaths = "a.md"\n{keys}', {"a.md": text})
    assert (result.value, result.exact) == (value, True)


def test_a_word_across_the_cut_in_a_long_unbroken_markdown_line_is_found(project):
    assert project.check(ABSENT, {"a.md": "語" * 400_000 + "heb**bian**"}).value == 1
