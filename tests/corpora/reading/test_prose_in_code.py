"""Prose is read as its reader sees it in any file: behind escapes, tags and roles, and across the ends of lines."""

import json
import quopri

import pytest

from tests.support.project import verdict

TERM = "echo weighting"
SENTENCE = "We don’t sell your data."
NOTEBOOK = {"cells": [{"cell_type": "code", "source": ['p = ("by echo "\n', '  "weighting")']}]}

# A file's name and content, and a term that is in it once.
TERMS = [
    ("a.js", r'a="Donn\xE9es personnelles"', "données personnelles"),
    ("a.c", r'puts("Donn\xc3\xa9es");', "données"),
    ("a.rs", r'let a = "Donn\u{e9}es";', "données"),
    ("a.log", json.dumps({"said": "记忆衰减"}), "记忆衰减"),
    ("a.js", r'a="\ud83e\udde0 brain"', "🧠 brain"),
    ("a.js", r'a="\u003cb\u003eecho\u003c\/b\u003e weighting"', TERM),
    ("a.html", r'<script>a="<b>echo</b>\nweighting"</script>', TERM),
    ("a.py", r'a="echo\r\nweighting"', TERM),
    ("a.py", 'a = ("使用记忆"\n     "图谱")', "记忆图谱"),
    ("a.json", json.dumps({"arguments": json.dumps({"q": "by echo\nweighting"})}), TERM),
    ("a.json", json.dumps({"arguments": json.dumps({"q": "São Paulo"})}), "São Paulo"),
    ("a.json", json.dumps({"text": "ﬁne-tuning"}), "fine-tuning"),
    ("a.js.map", json.dumps({"sourcesContent": ["// by echo\n// weighting"]}), TERM),
    ("a.ipynb", json.dumps(NOTEBOOK, indent=1), TERM),
    ("a.ts", "/** By **echo** `weighting`. */", TERM),
    ("A.java", "/** By <em>echo</em> {@code weighting}. */", TERM),
    ("a.rs", "/// By [echo](https://example.com/a) weighting.", TERM),
    ("a.c", "/*\n** by echo\n** weighting\n*/", TERM),
    ("a.c", "/* by echo */\n/* weighting */", TERM),
    ("a.vb", "' by echo\n' weighting\n", TERM),
    ("a.patch", "+# by echo\n+# weighting\n", TERM),
    ("a.php", "<?php $a = 'by echo ' .\n 'weighting';", TERM),
    ("a.cs", 'var a = $"by echo " +\n $"weighting";', TERM),
    ("a.md", "我们使用记忆\n衰减算法。", "记忆衰减"),
    ("a.md", "![x](https://example.com/badge/echo%20weighting-blue)", TERM),
    ("a.md", "by echo <!-- v1 -> v2 --> weighting", TERM),
    ("a.py", "# rein\u00adforcement", "reinforcement"),
    ("a.drawio", '<mxCell value="echo&lt;br&gt;weighting"/>', TERM),
    ("a.eml", quopri.encodestring(b"x " * 34 + b"reinforcement rule"), "reinforcement"),
    ("a.mhtml", "<b class=3D'a'>Donn=C3=A9es</b> person=\nnelles", "données personnelles"),
]
WHOLE_WORDS = [
    ("a.md", "我们使用Neo4j作为图数据库。", "neo4j"),
    ("a.md", "我们使用记忆衰减算法。", "记忆衰减"),
    ("a.md", "우리는 Neo4j를 씁니다", "neo4j"),
    ("a.py", r'print("\033[1mdecay\033[0m")', "decay"),
    ("a.js", r'a="\u201Cdecay\u201D"', "decay"),
    ("a.py", r'a = "x\ndecay"', "decay"),
    ("a.rst", "See :func:`iter`. Pass the ``id`` here.", "id"),
    ("a.1", r"The \fBdecay\fR rule", "decay"),
    ("a.rtf", r"{\rtf1 The\'a0decay rule}", "decay"),
]
QUOTATIONS = [
    ("a.js", r'a="We don\u2019t sell your data."', SENTENCE),
    ("a.js", r'a="\u201CWe never sell\u201D"', "We never sell"),
    ("a.js", "const A = () => <p>We don&apos;t sell your data.</p>", SENTENCE),
    ("a.mdx", "---\ndescription: 'We don''t sell your data.'\n---\n", SENTENCE),
    ("a.sql", "VALUES ('We don''t sell your data.');", SENTENCE),
    ("a.csv", '1,"The ""decay"" feature is off."\n', 'The "decay" feature is off.'),
    ("a.py", r'print("\033[31mTelemetry is on\033[0m")', "Telemetry is on"),
    ("a.py", 'a = ("the hebb"\n     f"ian rule")', "the hebbian rule"),
    ("a.tsx", '<p>Read our <Link href="x">policy</Link>, then agree.</p>', "Read our policy, then agree."),
    ("a.mdx", 'Read it (<Tip tip="x">twice</Tip>).', "Read it (twice)."),
    ("a.php", '<p>We <a href="<?= $u ?>">never</a> sell.</p>', "We never sell."),
    ("a.j2", "<p>We <q>never</q> sell.</p>", "We never sell."),
    ("a.rss", "<description>We &lt;b&gt;never&lt;/b&gt; sell.</description>", "We never sell."),
    ("a.svg", '<text><tspan dy="1em">We never</tspan><tspan dy="1em">sell.</tspan></text>', "We never sell."),
    ("a.svg", '<text><tspan y="1">We ne</tspan><tspan y="1">ver sell.</tspan></text>', "We never sell."),
    ("a.md", "We never[^1] sell.\n\n[^1]: A long note.\n", "We never sell."),
    ("a.md", "我们使用记忆\n衰减算法。", "使用记忆衰减算法"),
    ("a.txt", "We do the ﬁltering.", "We do the filtering."),
    ("a.rst", "We keep it in `Neo4j <https://example.com>`_, by default.", "We keep it in Neo4j, by default."),
    ("a.rst", "The :class:`Memory` object never forgets.", "The Memory object never forgets."),
]


def value(project, keys, name, content):
    return project.check(keys, {name: content}).value


@pytest.mark.parametrize(("name", "content", "term"), TERMS)
def test_a_term_is_found_once(project, name, content, term):
    assert value(project, f"probe = 'count'\nterms = ['{term}']", name, content) == 1


@pytest.mark.parametrize("regex", ["false", "true"])
@pytest.mark.parametrize(("name", "content", "term"), WHOLE_WORDS)
def test_a_whole_word_ends_where_its_reader_sees_it_end(project, name, content, term, regex):
    keys = f"probe = 'count'\nterms = ['{term}']\nwhole_word = true\nregex = {regex}"
    assert value(project, keys, name, content) == 1


@pytest.mark.parametrize(("name", "content", "text"), QUOTATIONS)
def test_a_quotation_is_found_once(project, name, content, text):
    assert value(project, f"probe = 'quote'\ntext = '{text}'", name, content) == 1


@pytest.mark.parametrize(
    ("regex", "name", "content"),
    [
        (r"\bdecay\b", "a.py", r'a = "x\ndecay"'),
        (r"[$]5 per seat", "a.html", "<b>$5</b> per seat"),
        (r"[\w^]+ per seat", "a.html", "<b>five</b> per seat"),
        (r"echo\s+weighting", "a.html", "echo&nbsp;weighting"),
        (r"donn[eé]es", "a.js", r'a="Donn\xE9es"'),
    ],
)
def test_a_regular_expression_sees_what_a_term_does(project, regex, name, content):
    assert value(project, f"probe = 'count'\nterms = ['{regex}']\nregex = true", name, content) == 1


def test_a_hit_within_markup_counts_once_and_keeps_its_line(project):
    text = '"""A.\n\nSee :py:class:`echo` weighting and {@link echo weighting}, in <b>echo weighting</b>.\n"""'
    result = project.check(f"probe = 'count'\nterms = ['{TERM}']", {"a.py": text})
    assert [hit.line for hit in result.hits] == [3, 3, 3]


def test_code_is_not_taken_for_markup(project):
    files = {
        "a.java": "Echo<String> weighting = <b>x</b>;",
        "b.py": "echo[i](weighting); echo * 2 * weighting; echo.weighting; '&amp;'",
        "c.js": "a = 'echo'.length\n'weighting'",
        "d.c": "/* echo */\nweighting();",
    }
    assert verdict(project.check(f"probe = 'count'\nterms = ['{TERM}']\nexpect = 0", files)) == ("holds", None, 0)


def test_a_letter_that_is_escaped_still_belongs_to_its_word(project):
    assert value(project, "probe = 'count'\nterms = ['es']\nwhole_word = true", "a.js", r'a="Donn\u00e9es"') == 0


def test_a_windows_path_has_no_escapes_but_a_pattern_has(project):
    keys = "probe = 'count'\nterms = ['in', 'lock', 'elease', 'decay']\nwhole_word = true"
    files = {"a.ps1": r"C:\app\bin\x C:\block target\release %20", "b.py": r're.compile(r"\bdecay\b")'}
    assert project.check(keys, files).by_term == {"in": 0, "lock": 0, "elease": 0, "decay": 1}


@pytest.mark.parametrize("regex", ["false", "true"])
@pytest.mark.parametrize("term", ["记忆", "记"])
def test_whole_words_may_follow_each_other_in_a_script_without_spaces(project, term, regex):
    keys = f"probe = 'count'\nterms = ['{term}']\nwhole_word = true\nregex = {regex}"
    assert value(project, keys, "a.md", f"看{term * 3}") == 3


def test_a_digest_in_base64_spells_nothing(project):
    line = "x.y/z v1.0.0 h1:x7PdRAGk2Q0bT9vLm4Zs8YwE1uHc6NfJ3aKq5VoB7iX=\n"
    name = "getRagByIdOrByIpAndOrgIdIfAnyIsSetToOnOrOff=1\n"
    result = project.check("probe = 'count'\nterms = ['rag']", {"go.sum": line, "a.py": name})
    assert [hit.path for hit in result.hits] == ["a.py"]
