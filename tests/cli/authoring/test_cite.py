import json
from textwrap import dedent

import pytest

from tests.support.documents import page, pdf
from tests.support.web import Reply, html
from vendorprobe import VendorprobeError, limits
from vendorprobe.cli.authoring.article import read_article

DOCS = {
    "a.md": "A memory. Reads are unsafe by default. The graph grows with every write. Decay is off for new projects."
}
CLAIM = 'probe = "quote"\ntext = "Reads are unsafe by default."'
QUOTED = ["off by default", 'set mode="x" first', "A block quotation."]
FORMS = {
    "post.md": '---\ntitle: "Not one"\n---\nIt is "off *by*\n[default](https://example.com "Nor this")", so “set '
    '`mode="x"` first”.\n\n`a = "no"`\n\n```\nb = "no"\n```\n\n> A block quotation.\n',
    "post.html": html(
        '<nav>"Not one"</nav><p title="Nor this">It is &quot;off <em>by</em><br>default&quot;, so <q>set <code>'
        'mode="x"</code> first</q>.<p><code>a = "no"</code><pre>b = "no"</pre><blockquote><p>A block quotation.'
    ),
    "post.txt": 'It is “off by\ndefault”, so “set mode="x" first”.\n\n"A block quotation."\n',
}


def texts(article):
    return [each.text for each in read_article(str(article), 5)]


@pytest.mark.parametrize("name", FORMS)
@pytest.mark.parametrize(("start", "newline"), [("", "\n"), ("\ufeff", "\r\n"), ("", "\r")])
def test_every_form_of_an_article_has_the_same_quotations(project, name, start, newline):
    project.write({name: start + FORMS[name].replace("\n", newline)})
    assert texts(project.root / name) == QUOTED


def test_an_article_is_read_from_the_web_and_a_failure_is_no_empty_article(web):
    web.pages |= {"/post": FORMS["post.html"], "/post.md": Reply(FORMS["post.md"], type="text/plain")}
    assert texts(f"{web.url}/post") == texts(f"{web.url}/post.md") == QUOTED
    web.pages["/shell"] = html('<div id="app"></div>')
    for path, cause in (("/missing", "gone"), ("/shell", "no text")):
        with pytest.raises(VendorprobeError, match=cause):
            texts(web.url + path)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("“off by default”".encode("cp1252"), "not UTF-8"),
        (b"PK\3\4\0\0 a word processor's file", "not HTML, text or PDF"),
        (b"\n", "is empty"),
        (b"x" * (limits.ARTICLE_BYTES + 1), "larger than"),
        (b'"a b" ' * (limits.QUOTATIONS + 1), "more than 2,000 quotations"),
        (b"<html>" + b"<div>" * 20_000, "nests more than"),
    ],
    ids=range(6),
)
def test_an_article_that_cannot_be_read_is_refused_with_the_cause(project, content, cause):
    project.write({"post": content})
    with pytest.raises(VendorprobeError, match=cause):
        texts(project.root / "post")


def cite(project, article):
    project.write({"post.txt": article})
    done = project.call("cite", "post.txt", "--json")
    return done.returncode, json.loads(done.stdout)["quotations"]


def test_quotations_are_sorted_and_the_claim_to_paste_holds(project):
    project.check(CLAIM, DOCS)
    article = """
        "unsafe by default," and "grows with every write," but "Decay is on for new projects."
        Not "words that nobody wrote", nor "safe by default". And "this is never closed"""
    code, found = cite(project, dedent(article))
    assert (code, [each["status"] for each in found]) == (
        1,
        ["checked", "found", "near", "nowhere", "near", "unclosed"],
    )
    assert "[-on-] {+off+}" in found[2]["difference"] and found[3]["line"] == 3
    project.write({"audit.toml": (project.root / "audit.toml").read_text() + "\n" + found[1]["claim"]})
    assert [row.outcome for row in project.run().results] == ["holds", "holds"]
    assert cite(project, "“unsafe by default” and “grows with every write”")[0] == 0


def test_nowhere_is_not_said_of_a_corpus_that_was_not_read(project):
    project.claim(CLAIM)
    assert [each["status"] for each in cite(project, '"words that nobody wrote"')[1]] == ["unsearched"]


def test_a_quoted_query_is_checked_by_the_search_that_sends_it(project):
    search = '[corpora.index]\nkind = "github"\norg = "acme"\n'
    search += '[claims.s]\nsays = "So."\nprobe = "search"\ncorpus = "index"\nterms = ["hebbian"]'
    project.claim(f"{CLAIM}\n{search}")
    assert cite(project, """Run q='"hebbian" org:acme' yourself.""")[1][0]["claims"] == ["s"]


def test_latex_has_its_own_marks_and_comments(project):
    source = (
        "It is ``off \\emph{by}\ndefault'' % not ``this one''\n\\enquote{100\\% caf\\'e \\ldots{} now} \\verb|``a''|"
    )
    project.write({"post.tex": source})
    assert texts(project.root / "post.tex") == ["off by default", "100% café", "now"]


@pytest.mark.parametrize(
    ("article", "statuses"),
    [
        ("“Search history … is not sold”", ["checked", "checked"]),
        ("“Search history … sold to brokers”", ["elided", "elided"]),
        ("“to brokers … Search history”", ["elided", "elided"]),
        ("No marks at all.", []),
    ],
)
def test_an_ellipsis_may_not_turn_the_sense_and_an_article_without_quotations_does_not_pass(project, article, statuses):
    passage = "Search history, old or new, is not sold to brokers."
    project.write({"docs/a.md": passage, "post.md": article})
    project.claim(f'probe = "quote"\ntext = "{passage}"')
    done = project.call("cite", "post.md", "--json")
    assert [each["status"] for each in json.loads(done.stdout)["quotations"]] == statuses
    assert done.returncode == (0 if "checked" in statuses else 1)


@pytest.mark.parametrize(
    "head",
    ['--- \ntitle: "Not one" \n--- \n', '---\n# A comment\ntitle: "Not one"\n...\n', '+++\t\ntitle = "Not one"\n+++\n'],
)
def test_front_matter_is_no_prose_however_it_is_typed(project, head):
    project.write({"post.md": f'{head}It is "off by default".'})
    assert texts(project.root / "post.md") == ["off by default"]


@pytest.mark.parametrize(
    "markup",
    ['It is "off<br>by<BR/>default".', 'It is <q lang="en">off <b>by</b> default</q>.', '<div>"off by default"</div>'],
)
def test_html_in_markdown_reads_as_a_browser_shows_it(web, markup):
    web.pages["/POST.MD"] = Reply(markup, type="text/plain")
    assert texts(f"{web.url}/POST.MD") == ["off by default"]


@pytest.mark.parametrize("lines", [['It is "off by default".'], ['It is "off by de-', 'fault". By default, yes.']])
def test_a_pdf_has_its_quotations_with_broken_words_mended(project, lines):
    project.write({"post.pdf": pdf(page(*lines))})
    assert texts(project.root / "post.pdf") == ["off by default"]


def test_the_listing_says_of_each_quotation_what_to_do(project):
    passage = "Search history, old or new, is not sold to brokers."
    project.claim(f'probe = "quote"\ntext = "{passage}"\n[corpora.lost]\nkind = "folder"\npath = "missing"')
    article = """“Search history … sold to brokers” “to brokers … old or new”
        “grows with every write” “Decay is on for new projects” “words that nobody wrote” “one”"""
    project.write({"docs/a.md": DOCS["a.md"], "post.txt": article})
    done = project.call("cite", "post.txt")
    for said in (
        "Left out: “, old or new, is not”",
        "No claim has all its parts in their order.",
        "line 2: “grows with every write”\n    main: a.md:1",
        '[claims.grows-with-every-write]\n    says = "It says',
        "Decay is [-on-] {+off+}",
        "Not searched, or not all of it\n  lost: ",
        "7 quotations: 4 with an ellipsis that may change the sense, 1 found but in no claim, 1 nearly found, 1 not",
    ):
        assert said in done.stdout
    assert (done.returncode, "Left out 1 quotation of under 2 words" in done.stderr) == (1, True)


def test_nowhere_is_not_said_of_a_corpus_with_a_hole(project):
    project.check(CLAIM, {**DOCS, "b.pdf": "%PDF-1.4 cut short"})
    assert [each["status"] for each in cite(project, '"words that nobody wrote"')[1]] == ["unsearched"]
