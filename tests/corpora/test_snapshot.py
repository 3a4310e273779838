"""A plug-in's documents, as they are kept in a run's evidence and read again from it."""

import pytest

from vendorprobe import load_audit
from vendorprobe.corpora.access import Access, Pin
from vendorprobe.corpora.interface import View
from vendorprobe.errors import Altered, Unavailable
from vendorprobe.plugins import DocumentCorpus, Unreadable


class Lines(DocumentCorpus):
    def documents(self, folder):
        if not (folder / "lines.txt").exists():
            raise Unreadable("no file")
        for line in (folder / "lines.txt").read_text().splitlines():
            yield f"{line[:1]}.txt", Unreadable("too odd") if "?" in line else line.encode()


@pytest.fixture
def read(project):
    project.audit("")
    project.write({"lines.txt": "a memory " * 50 + "\nb?"})

    def read(pin=None):
        with Access(audit=load_audit(project.root), evidence=project.root, replay=bool(pin)) as access:
            reader = Lines(kind="lines").reader(access.visit("main", pin and Pin(pin)))
            holes = {entry.path: entry.unread.cause for entry in reader.entries() if entry.unread}
            texts = [content[:8] for _, content in reader.read(reader.entries()[:1], View())]
            return reader.pin, texts, holes

    return read


def test_a_replay_reads_the_evidence_or_else_documents_that_have_not_changed(project, read):
    pin, *seen = read()
    assert seen == [[b"a memory"], {"b.txt": "too odd"}]
    (project.root / "main.zip").rename(project.root / "aside.zip")
    assert read(pin) == (pin, *seen) and not (project.root / "main.zip").exists()
    project.write({"lines.txt": "another"})
    with pytest.raises(Unavailable, match="has changed since"):
        read(pin)
    (project.root / "aside.zip").rename(project.root / "main.zip")
    assert read(pin) == (pin, *seen)


@pytest.mark.parametrize("damage", [lambda data: data[:-30], lambda data: data[:35] + b"\xff" * 4 + data[39:]])
def test_damaged_evidence_is_said_to_be_so(project, read, damage):
    pin, *_ = read()
    project.write({"main.zip": damage((project.root / "main.zip").read_bytes())})
    with pytest.raises(Altered, match=r"main\.zip is damaged"):
        read(pin)


def test_a_list_that_is_missing_or_ambiguous_is_not_an_empty_one(project, read):
    project.write({"lines.txt": "a one\na two"})
    with pytest.raises(ValueError, match="two documents have one path"):
        read()
    (project.root / "lines.txt").unlink()
    with pytest.raises(Unavailable, match="lines can't be read: no file"):
        read()
