import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from vendorprobe.reports.escaping import for_markdown

markdown = MarkdownIt("commonmark").enable(["table", "strikethrough"])
AUDIT = """
    disclosure = {disclosure}
    sources.post.title = "A post"
    vendors.v.name = "Vendor"
    questions.q.asks = "Does it?"
    corpora.code = {{ kind = "folder", path = "docs", vendor = "v", exclude = ["*.log"], note = "Only the client." }}
    corpora.chat = {{ kind = "unreadable", why = "A closed chat", vendor = "v" }}
    answers.v.q = {{ verdict = "never", rests_on = ["none"] }}
    [claims.none]
    says = "None."
    probe = "count"
    corpus = "code"
    terms = ["hebbian"]
    control = "memory"
    expect = 0
    source = "post"
    published = 7
"""


def report(project, files, disclosure="We sell one."):
    project.write({f"docs/{name}": text for name, text in files.items()})
    project.run(AUDIT.format(disclosure=json.dumps(disclosure)))
    return (project.last_run / "report.md").read_text()


def test_the_report_runs_from_disclosure_to_matrix_to_claims_and_bounds_each_absence(project):
    text = report(project, {"a.txt": "memory", "b.bin": b"\0"})
    assert (
        text.index("We sell one.") < text.index("| Vendor | **never**<br>supported, silent |") < text.index("### none")
    )
    assert "| code | 7 | 0 | 0 | **holds** |" in text
    assert "Searched: 1 text file in folder docs" in text
    assert (
        "Not searched: 1 binary file (strings at most); what is excluded (\\*.log); A closed chat. Only the client."
        in text
    )


def test_a_place_says_when_its_hit_is_not_in_running_code(project):
    text = report(project, {"a.py": "memory = hebbian()", "tests/test_a.py": "# hebbian"})
    assert "a.py:1: " in text and "tests/test_a.py:1 (in a comment, in a test): " in text


def test_an_answer_that_nothing_bears_out_is_shown_as_not_checked(project):
    text = report(project, {"a.txt": "no control term"})
    assert "**not checked**" in text
    assert "| at least 0 | **inconclusive** (control-failed)" in text


def test_a_quotation_is_shown_as_there_or_not_there(project):
    for content, shown in (("Reads write.", "present, in 1 place"), ("Reads do not.", "not there")):
        project.check('probe = "quote"\ntext = "Reads write"', {"a.txt": content})
        assert f"| present | {shown} |" in (project.last_run / "report.md").read_text()


def test_other_peoples_text_stays_text(project):
    hostile = "<script>x</script> [a](javascript:b) ![c](d) | `e`"
    html = markdown.render(report(project, {"<img>.txt": f"memory hebbian {hostile}"}, hostile))
    assert not any(tag in html for tag in ("<script", "<img", "<a ", "<code"))


@settings(max_examples=1000)
@given(st.text("ab1 .:$^/@)\\`*_[]()<>|~#&;!+-=\n", min_size=1).filter(str.strip))
def test_escaped_text_renders_as_itself(text):
    opening, inline, _ = markdown.parse(for_markdown(text))
    assert opening.type == "paragraph_open"
    assert [(child.type, child.content) for child in inline.children] == [("text", " ".join(text.split()))]


@pytest.mark.parametrize(
    "text", ["search_()", "a > b", "2 * 3", "--flag", "-5", "C#", "$5", "list[int]", "C:\\dir", "=1"]
)
def test_text_that_marks_nothing_up_gets_no_backslash(text):
    assert for_markdown(text) == text


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("\u2067a\u2069", "\u2067a\u2069"),
        ("\u2067a", "\ufffda"),
        ("a\u2069", "a\ufffd"),
        ("\u202ea\u202c", "\ufffda\ufffd"),
    ],
)
def test_a_mark_of_direction_is_kept_only_if_it_is_closed_and_overrides_nothing(text, shown):
    assert for_markdown(text) == shown


def test_the_count_of_each_term_is_a_bound_where_the_row_is(project):
    claim = 'probe = "count"\nterms = ["decay", "hebbian"]'
    for files, said in (({}, "decay 1, hebbian 0"), ({"b.zst": b"\x28\xb5\x2f\xfd"}, "decay ≥ 1, hebbian ≥ 0")):
        project.check(claim, {"a.md": "decay", **files})
        project.call("site")
        assert said in (project.last_run / "report.md").read_text()
        assert said in next((project.root / "site/vendors").iterdir()).read_text()
        assert said in project.call("explain", project.last_run, "it").stdout
