from tests.support.site import contents
from vendorprobe import load_audit
from vendorprobe.corpora.access import Access
from vendorprobe.corpora.http.exchange import Exchange
from vendorprobe.corpora.http.tape import Tape


def laid_out(project, corpus, folder):
    project.claim('probe = "files"', corpus)
    audit = load_audit(project.root)
    with Access(audit=audit, evidence=folder) as access:
        reader = audit.corpora["main"].open(access.visit("main"))
        return {path: why.cause for path, why in reader.lay_out(reader.entries(), folder).items()}


def test_a_corpus_is_laid_out_as_files_with_its_holes_named(project, repository, tmp_path):
    repository.commit({"src/a.py": "a", "b.py": "b"})
    repository.lose("b.py")
    assert laid_out(project, repository.local, tmp_path / "out") == {"b.py": "missing object"}
    assert contents(tmp_path / "out") == {"src/a.py": b"a"}


def test_no_member_is_laid_out_outside_the_folder(project, registries, tmp_path):
    registries.wheel("thing", "1.0", {"../escaped": "x"})
    assert list(laid_out(project, 'kind = "pypi"\nname = "thing"', tmp_path / "out")) == ["../escaped"]
    assert not (tmp_path / "escaped").exists()


def test_a_tape_holds_two_captures_of_one_address(tmp_path):
    url, tape = "https://example.com/a", Tape(tmp_path / "tape", replay=False)
    for day in ("2025", "2026"):
        tape.play(url, lambda report, day=day: Exchange(url, {}, 200, {}, day.encode()), capture=day)
    replayed = Tape(tmp_path / "tape", replay=True)
    assert [replayed.play(url, None, capture=day).body for day in ("2026", "2025")] == [b"2026", b"2025"]
