import json

FILES = {"docs/src/a.py": "one\r\ntwo\r\n\x1b[2Jthree\r\n", "docs/src/b.py": "", "docs/README.md": "memory"}


def test_it_lists_a_corpus_or_a_part_and_prints_a_document(project):
    project.write(FILES)
    assert project.call("show", "docs").stdout.split() == ["6", "README.md", "21", "src/a.py", "0", "src/b.py"]
    listed = json.loads(project.call("show", "docs", "src", "--json").stdout)["entries"]
    assert [entry["path"] for entry in listed] == ["src/a.py", "src/b.py"]
    assert project.call("show", "docs", "src/a.py").stdout == "one\ntwo\n\ufffd[2Jthree\n"
    assert project.call("show", "docs", "a.py", "--lines", "2:2").stdout.split() == ["2", "two"]


def test_what_is_missing_or_unread_is_said_and_never_printed_as_empty(project, repository):
    repository.commit({"store.py": "memory", "b.py": "lost"})
    repository.git("tag", "v1.0")
    repository.lose("b.py")
    project.claim('probe = "files"', repository.local)
    typo, lost = (project.call("show", "main", path, "--audit", ".") for path in ("stor.py", "b.py"))
    assert (typo.returncode, "Did you mean `store.py`?" in typo.stderr) == (2, True)
    assert (lost.returncode, lost.stdout, "missing object" in lost.stderr) == (3, "", True)
    assert "(not read: missing object)" in project.call("show", repository.path).stdout
    assert project.call("show", repository.path, "--releases").stdout == "v1.0\n"


def test_it_prints_what_the_probes_read_of_other_encodings_and_binaries(project):
    project.write({"docs/wide.txt": "naïve memory".encode("utf-16"), "docs/lib.so": b"\x7fELF\0\0hebbian_update\0"})
    assert project.call("show", "docs", "wide.txt").stdout == "naïve memory\n"
    assert "hebbian_update" in project.call("show", "docs", "lib.so").stdout.split()


def test_lines_end_with_the_document_and_a_folder_is_never_taken_for_its_only_file(project):
    project.write({"docs/log/changelog": "one\ntwo\n"})
    assert project.call("show", "docs", "changelog", "--lines", "2:9").stdout.split() == ["2", "two"]
    assert project.call("show", "docs", "log").stdout.split() == ["8", "log/changelog"]
