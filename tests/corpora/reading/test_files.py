import base64
import gzip
import random
import subprocess
import sys
import zlib

import pytest

from tests.support.documents import SCAN, docx, line, page, pdf, png, zipped
from tests.support.project import FOLDER, verdict
from tests.support.web import Reply, html
from vendorprobe import limits

ZERO = 'probe = "count"\nterms = ["echo weighting"]\nexpect = 0\n'
BOUND = ("inconclusive", "incomplete", 0)


def count(project, term, files, more=""):
    return project.check(f"probe = \"count\"\nterms = ['{term}']\n{more}", files)


def quote(project, text, files, more=""):
    return project.check(f"probe = \"quote\"\ntext = '''{text}'''\n{more}", files)


def test_a_hit_counts_once_whether_it_is_written_seen_or_both_and_names_its_line(project):
    text = "# A\n\necho weighting, [**echo**\nweighting](#echo-weighting)\n\n<!-- echo_weighting -->\n"
    assert [hit.line for hit in count(project, "echo weighting", {"a.md": text}).hits] == [3, 3, 4, 6]


def test_the_same_bytes_are_read_by_their_name_with_a_warm_cache_too(project):
    assert count(project, "a b", {"x.md": "[a](c) b"}).value == 1
    assert [hit.path for hit in count(project, "a b", {"x.c": "[a](c) b"}).hits] == ["x.md"]


def test_what_no_reader_would_join_stays_apart(project):
    files = {
        "a.go": "x := echo\n// weighting\n",
        "b.md": "* echo\n* weighting\n\n|echo|weighting|\n|-|-|\n\necho\n# weighting",
        "c.json": '["echo",\n"weighting"]',
        "d.py": 'a = ["echo",\n "weighting"]',
        "e.so": b"\0\0echo\0weighting\0",
        "logo.png": png(512, 512),
        "f.zip": zipped({"a": "echo", "b": "weighting"}),
        "g.pdf": pdf(page("Some text"), ""),
    }
    assert verdict(project.check(ZERO, files)) == ("holds", None, 0)


def test_base64_spells_nothing_but_a_path_and_a_long_key_are_found(project):
    noise = base64.b64encode(random.Random(1).randbytes(150)).decode()
    blob = f"{noise[:100]}xBM25x{noise[100:]}"
    files = {
        "a.md": f"![](data:image/png;base64,{blob})",
        "b.txt": f"host/bm25/{noise}\n" + "useBm25RankerForQuery" * 4,
    }
    assert {hit.path for hit in count(project, "bm25", files).hits} == {"b.txt"}
    assert count(project, "bm25", files).value == 5
    assert count(project, "hebbian", {"c.txt": "x" * 9000 + "hebbian" + "y" * 9000}).value == 1
    assert count(project, noise[:30], files).value == 2


@pytest.mark.parametrize("order", ["utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"])
@pytest.mark.parametrize("term", ["память", "記憶"])
def test_another_script_in_a_wide_encoding_with_no_mark_is_never_an_exact_zero(project, order, term):
    row = count(project, term, {"notes.csv": f"id, 一\n1, {term}\n".encode(order)}, "expect = 0")
    assert verdict(row) == BOUND


def test_a_compiled_file_leaves_the_absence_of_another_script_exact(project):
    assert count(project, "память", {"a.so": b"\x7fELF\0\0\0\0name"}, "expect = 0").outcome == "holds"


def test_an_accented_term_is_found_in_other_encodings_and_its_miss_in_an_unknown_one_is_a_bound(project):
    declared = '<meta charset="koi8-r">память'.encode("koi8-r")
    files = {"a.txt": "un café".encode("latin-1"), "b.html": declared, "c.txt": "café ".encode() + b"\xff"}
    assert (count(project, "café", files).value, count(project, "память", files).value) == (2, 1)
    assert verdict(count(project, "記憶", files, "expect = 0")) == BOUND
    assert verdict(count(project, "tea", files, "expect = 0")) == ("holds", None, 0)


def test_a_pdf_reads_across_hyphens_pages_and_columns_and_a_hit_names_its_page(project):
    rows = [("It ranks by echo", "other words stand"), ("weighting, and the", "in this column.")]
    columns = "".join(line(a, y=700 - 13 * n) + line(b, 320, 700 - 13 * n) for n, (a, b) in enumerate(rows))
    first, second = page("Paper", "It is self-", "hosted, with ampli-", "fied", "1"), page("Paper", "recall.", "2")
    files = {"a.pdf": pdf(first, second, columns)}
    assert quote(project, "It is self-hosted, with amplified recall.", files).hits[0].part == "page 1"
    (hit,) = quote(project, "echo weighting, and the other words", files).hits
    assert (hit.part, hit.line) == ("page 3", None)


UNREADABLE = {
    "scan.pdf": pdf(page("A title"), page("A head") + SCAN),
    "cut.pdf": pdf(page("Some text"))[:-200],
    "damaged.pdf": pdf(page("Some text"), zlib.compress(page("More text").encode())[:-30]),
    "deep.zip": zipped({"a.zip": zipped({"b.zip": zipped({"c.zip": zipped({"d": "text"})})})}),
    "cut.docx": docx("Some text")[:-10],
    "a.zst": b"\x28\xb5\x2f\xfd\0\0",
    "screenshot.png": png(800, 200),
}


@pytest.mark.parametrize("name", UNREADABLE)
def test_what_cannot_be_read_makes_a_bound_until_it_is_set_aside_with_a_reason(project, name):
    for _ in ("cold", "warm"):
        result = project.check(ZERO, {name: UNREADABLE[name]})
        assert (verdict(result), result.coverage.holes[0].path) == (BOUND, name)
    assert "`set_aside`" in result.advice
    result = project.check(ZERO, corpus=f'{FOLDER}\nset_aside = [{{ path = "{name}", why = "A fixture." }}]')
    assert (result.outcome, result.coverage.set_aside) == ("holds", 1)
    assert any(note.endswith("A fixture.") for note in result.notes)


def test_pictures_among_more_documents_are_named_and_make_no_bound(project):
    result = project.check(ZERO, {"a.md": "Text.", "screenshot.png": png(800, 200)})
    assert (result.outcome, result.notes) == ("holds", ("Text in pictures is not read, and the scope has 1.",))


def test_a_hit_in_a_partly_read_file_or_a_binary_counts_when_that_is_all_the_scope(project):
    files = {"a.pdf": pdf(page("echo weighting"), SCAN), "b.so": b"\0\0\1echo weighting\0"}
    for name in files:
        assert verdict(project.check(f'{ZERO}paths = "{name}"', files)) == ("fails", None, 1)


def test_a_hit_says_where_it_stands(project):
    source = 'def f():\n    """é touch"""\n    touch("é", "touch", f"{touch}")  # touch\n'
    hits = count(project, "touch", {"a.py": source, "b.so": b"\0\0touch\0", "tests/c.md": "touch"}).hits
    assert [hit.stands for hit in hits] == ["docstring", "code", "string", "code", "comment", "binary", None]
    assert [hit.path for hit in hits if hit.in_test] == ["tests/c.md"]


@pytest.mark.parametrize(
    ("text", "grade"),
    [("store.save(x)", "documented"), ("old.save(x)", "documented"), ("live(x)", "source"), ("Saves it.", "source")],
)
def test_code_that_is_commented_out_is_not_source_evidence(project, text, grade):
    source = 'def f():\n    """\n    store.save(x)\n    """\n    # live(x)\n    live(x)  # old.save(x)\n# Saves it.'
    result = quote(project, text, {"a.py": source}, 'evidence = "source"')
    assert (result.outcome, result.evidence, bool(result.notes)) == ("holds", grade, grade == "documented")


@pytest.mark.parametrize(
    ("text", "written"),
    [("safe", "unsafe"), ("K = 5", "K = 5.5"), ("000 days", "1,000 days"), ("It can", "It can’t"), ("top", "top_k")],
)
def test_a_quotation_ends_at_the_edge_of_a_word_or_number_unless_it_is_partial(project, text, written):
    result = quote(project, text, {"a.txt": written})
    assert (result.outcome, "`partial = true`" in result.advice) == ("fails", True)
    assert quote(project, text, None, "partial = true").outcome == "holds"
    assert quote(project, text, {"a.txt": f"({text}.) 記憶{text}を"}).value == 2


def test_values_are_the_distinct_first_groups(project):
    files = {"a.py": "env('B') env('A') env('B')", "b.so": b"\0\0env(.C.)\0"}
    assert count(project, r"env\(.(\w+).\)", files, 'regex = true\nunit = "values"').value == ["A", "B", "C"]


@pytest.mark.parametrize("keys", ["", 'select = "main"', 'extract = "main"'])
def test_an_element_is_the_block_that_its_data_as_names(project, web, keys):
    spans = '<span data-as="p">All that is new in memory</span><span data-as="p">Hebbian <span>li</span>nks</span>'
    web.pages["/"] = html(f"<main>{spans}</main>")
    claim = f'probe = "quote"\ntext = "in memory Hebbian links"\n{keys}'
    assert project.check(claim, corpus=f'kind = "page"\nurl = "{web.url}/"').outcome == "holds"


def test_a_markdown_page_is_read_as_a_file_is(project, web):
    web.pages["/a"] = Reply("memory by **echo** weighting", type="text/markdown")
    assert project.check(ZERO, corpus=f'kind = "page"\nurl = "{web.url}/a"').value == 1


@pytest.mark.slow
def test_a_shell_around_a_dependency_says_where_the_code_is(project, registries):
    registries.wheel("shell", "1.0", {"shell.py": "from engine import *  # memory"}, requires=["engine", "rich"])
    registries.wheel("small", "1.0", {"small.py": "import rich  # memory"}, requires=["rich"])
    result = project.check(ZERO, corpus='kind = "pypi"\nname = "shell"')
    assert (verdict(result), "its code is in engine." in result.advice) == (BOUND, True)
    assert project.check(ZERO, corpus='kind = "pypi"\nname = "small"').outcome == "holds"


def deflated_spaces(mebibytes):
    packer, block = zlib.compressobj(1), b" " * limits.MIB
    return b"".join(packer.compress(block) for _ in range(mebibytes)) + packer.flush()


HOSTILE = {
    "bomb.gz": (lambda: gzip.compress(bytes(limits.MIB), 1) * 2000, "inconclusive"),
    "many.zip": (lambda: zipped({str(n): "" for n in range(limits.UNPACKED_MEMBERS + 1)}), "inconclusive"),
    "deep.docx": (lambda: docx("<a>" * 5000 + "</a>" * 5000), "inconclusive"),
    "bomb.pdf": (lambda: pdf(deflated_spaces(900)), "inconclusive"),
    "deep.md": (lambda: "**echo** weightin**g " + "[*<a >" * 50_000 + "](" * 50_000 + "\n" + "> " * 50_000, "holds"),
    "deep.json": (lambda: "[" * 500_000 + '"echo\\n, weighting' + "\\" * 500_001, "holds"),
    "deep.html": (lambda: "<b>echo</b>, weighting" + "<a '" * 200_000 + "&a" * 200_000, "holds"),
}


@pytest.mark.slow
@pytest.mark.parametrize("name", HOSTILE)
def test_a_hostile_file_is_read_or_refused_under_a_cap_on_time_and_memory(project, name):
    make, outcome = HOSTILE[name]
    project.write({f"docs/{name}": make(), "docs/a.txt": "memory"})
    project.claim(ZERO)
    capped = ["sh", "-c", 'ulimit -t 60; ulimit -d 1000000; exec "$@"', "sh"]
    code = "import vendorprobe as v; (r,) = v.run_audit(v.load_audit('.'), 'out').results; print(r.outcome, r.reason)"
    done = subprocess.run([*capped, sys.executable, "-c", code], cwd=project.root, capture_output=True, text=True)
    assert done.stdout.split() == [outcome, "None" if outcome == "holds" else "incomplete"], done.stderr
