"""Opens a file, whatever it is, as the texts that a reader would find in it."""

from dataclasses import dataclass, field
from typing import NamedTuple

from vendorprobe import limits
from vendorprobe.corpora.reading import archives, binary, encoding, formats, office, pdf, pictures, typesetting
from vendorprobe.corpora.reading.formats import Format

_CONTAINERS = (*archives.ZIP, *archives.COMPRESSED, *archives.UNREAD, *pictures.SIGNATURES)
# Formats that keep their text in a way that no module decodes, and that have no signature to go by.
_UNREAD_ENDINGS = (".br", ".lzma", ".z", ".zlib", ".snappy", ".dmg", ".djvu", ".mobi", ".chm", ".gpg", ".enc", ".age")


class Text(NamedTuple):
    """One text of a file, as UTF-8. Most files have just one."""

    data: bytes
    format: Format
    ending: str
    # Whether its lines are those of the file, so that a hit can name one.
    has_lines: bool = True
    # Its path within an archive.
    member: str | None = None
    # Whether its encoding is unknown, so that only its ASCII is certain.
    is_guessed: bool = False


@dataclass
class Opened:
    """All that could be read of a file."""

    texts: list[Text] = field(default_factory=list)
    # Whether it is compiled, packed or a picture, rather than a document.
    is_binary: bool = False
    # Why `texts` is not all that a reader would find, in a few words.
    hole: str | None = None


def open_file(content: bytes, ending: str) -> Opened:
    """`ending` is what `formats.ending_of` gives for its path."""
    return _open(content, ending, None, 0)


def _open(content: bytes, ending: str, budget: archives.Budget | None, depth: int) -> Opened:
    if pdf.is_pdf(content):
        return _paged(pdf.text_of(content), ending)
    if content.startswith(_CONTAINERS) or archives.is_tar(content):
        return _unpacked(content, ending, budget or archives.Budget(), depth)
    if ending.endswith(_UNREAD_ENDINGS):
        return Opened(is_binary=True, hole="a packed format that is not read")
    if content.startswith(binary.OLD_OFFICE) and "EncryptedPackage".encode("utf-16-le") in content:
        return Opened(is_binary=True, hole="an encrypted document")
    decoded = encoding.decoded(content)
    if (not decoded or decoded.is_guessed) and archives.zlib_start(content) is not None:
        return _unpacked(content, ending, budget or archives.Budget(), depth)
    if decoded:
        data, is_guessed = decoded
        is_guessed = is_guessed or (ending == ".rtf" and typesetting.has_unknown_letters(data))
        return Opened([Text(data, formats.format_of(data, ending), ending, is_guessed=is_guessed)])
    if ending in pictures.MEDIA:
        return Opened(is_binary=True)
    is_guessed = binary.may_have_other_letters(content)
    strings = Text(binary.strings(content), formats.BINARY, ending, has_lines=False, is_guessed=is_guessed)
    opened = Opened([strings], is_binary=True)
    if ending == ".pdf" or binary.is_packed(content):
        opened.hole = "a damaged PDF" if ending == ".pdf" else "a program with compressed contents"
    return opened


def _paged(read: pdf.PdfText, ending: str) -> Opened:
    text = Text(read.text.encode(errors="replace"), formats.PAGES, ending, has_lines=False)
    if read.has_only_ascii_in_order:
        return Opened([text._replace(is_guessed=True)])
    return Opened([text] if read.text.strip() else [], hole=read.hole and f"a PDF with {read.hole}")


def _unpacked(content: bytes, ending: str, budget: archives.Budget, depth: int) -> Opened:
    opened = Opened(is_binary=True)
    if content.startswith(pictures.SIGNATURES):
        return opened
    if content.startswith(archives.UNREAD):
        return Opened(is_binary=True, hole="a packed format that is not read")
    if depth >= limits.UNPACKED_DEPTH:
        return Opened(is_binary=True, hole="archives nested too deep")
    try:
        if content.startswith(archives.COMPRESSED):
            inner = _open(archives.decompressed(content, budget), ending.rpartition(".")[0], budget, depth + 1)
            _add(opened, inner, None)
        elif not archives.is_tar(content) and (start := archives.zlib_start(content)) is not None:
            for part in filter(None, (content[:start], *budget.inflate(content[start:]))):
                _add(opened, _open(part, ending, budget, depth + 1), None)
        else:
            _add_members(opened, list(archives.members(content, budget)), budget, depth)
    except archives.OverBudget:
        opened.hole = "an archive past the limits of unpacking"
    except archives.DAMAGE:
        opened.hole = "a damaged or encrypted archive"
    return opened


def _add_members(opened: Opened, members: list[tuple[str, bytes]], budget: archives.Budget, depth: int) -> None:
    names = [name for name, _ in members]
    if any(map(office.MAIN.fullmatch, names)) and {"[Content_Types].xml", "mimetype", "word/document.xml"} & {*names}:
        text = b"".join(office.text_of(xml) for name, xml in members if office.TEXT.fullmatch(name))
        opened.is_binary = False
        opened.texts.append(Text(text, formats.SOURCE, "", has_lines=False))
        opened.hole = "a document of pictures" if office.is_pictured(members, text) else None
        members = [(name, content) for name, content in members if office.EMBEDDED.search(name)]
    documents = 0
    for name, content in members:
        _add(opened, inner := _open(content, formats.ending_of(name), budget, depth + 1), name)
        # An archiver leaves hidden files beside the ones that it was given.
        documents += any(text.data for text in inner.texts) and not name.rpartition("/")[2].startswith(".")
    if not opened.hole and opened.is_binary and pictures.are_the_content(members, documents):
        opened.hole = "an archive of pictures"


def _add(opened: Opened, inner: Opened, name: str | None) -> None:
    for text in inner.texts:
        member = "/".join(filter(None, (name, text.member))) or None
        opened.texts.append(text._replace(has_lines=False, member=member))
    opened.hole = opened.hole or inner.hole
