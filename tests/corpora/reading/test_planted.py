"""Wherever a term is planted in a document of any format, and however it is written there, it is found once."""

import gzip
import json
import re

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.documents import docx, page, pdf, tarred, zipped
from vendorprobe.corpora.reading.files import open_file
from vendorprobe.corpora.reading.formats import ending_of
from vendorprobe.probes.scan.document import Document
from vendorprobe.probes.scan.required import required_words
from vendorprobe.probes.scan.tally import Tallier
from vendorprobe.probes.scan.terms import Matcher, Term
from vendorprobe.probes.text.finder import QuoteFinder

TERM = "echo weighting"
MATCHER = Matcher()
TALLIERS = [Tallier(MATCHER, (Term(TERM, whole_word=whole),), 5) for whole in (False, True)]
TALLIERS.append(Tallier(MATCHER, (Term(r"echo\s+weighting", regex=True),), 5))


def notebook(text):
    return json.dumps({"cells": [{"cell_type": "markdown", "source": text.splitlines(keepends=True)}]}, indent=1)


def commented(marker):
    return lambda text: marker + text.replace("\n", f"\n{marker}")


WRAPPED = [TERM, "echo\nweighting"]
MARKED = [*WRAPPED, "**echo** weighting", "_echo_ `weighting`", "[echo](a/b 'c') weighting", "ec**ho** weighting"]
TAGGED = [*WRAPPED, "<b>echo</b>&nbsp;weighting", "&#101;cho<br>weight<i\nid='>'>ing</i>", "echo weight&shy;ing"]
COLOURED = ["\x1b[1mecho\x1b[0m weighting", "\x1b[1;32mecho weighting\x1b[m", "echo \x1b[31m\x1b[Kweight\x1b[0ming"]
FORMATS = {
    "a.md": (str, [*MARKED, "<b>echo</b>&nbsp;weighting"]),
    "quoted.md": (commented("> "), MARKED),
    "a.mdx": (lambda text: f"<Note>\n{commented('      ')(text)}\n</Note>", MARKED),
    "a.html": ("<p>{}</p>".format, TAGGED),
    "a.tsx": ("const a = <p>{}</p>".format, ['<b>echo</b>{" "}\nweighting']),
    "a.json": (lambda text: json.dumps({"a": [text]}), [*MARKED, "echo\u00a0weighting", "\necho\tweighting"]),
    "a.ipynb": (notebook, MARKED),
    "a.yaml": (lambda text: yaml.dump({"a": text}, default_style='"', width=20), [*WRAPPED, "echo\u00a0weighting"]),
    "a.tex": (str, [r"\emph{echo}~weight\-ing"]),
    "a.rtf": (str, [r"{\b echo} \'77eight" + "\n" + r"\i0 ing"]),
    "a.1": (str, [r"\fBecho\fR weighting"]),
    "a.go": (commented("\t// "), WRAPPED),
    "a.py": (commented("# "), WRAPPED),
    "a.sql": (commented("-- "), WRAPPED),
    "a.java": (lambda text: f"/**\n{commented(' * ')(text)}\n */", WRAPPED),
    "strings.py": ('a = ("{}")'.format, ['echo "\n    f"weighting', r"echo\nweighting", 'echo weigh"\n"ting']),
    "a.c": ('a = "{}";'.format, ["ec\\\nho weighting", 'ec" +\n  "ho weighting']),
    "a.log": (str, COLOURED),
    "output.md": ("```\n{}\n```".format, COLOURED),
    "output.ipynb": (notebook, COLOURED),
    "escaped.json": (lambda text: json.dumps(text).replace("<", r"\u003c").replace("&", r"\u0026"), TAGGED),
    "slashes.json": (lambda text: json.dumps(text).replace("/", r"\/"), TAGGED),
    "fenced.json": (lambda text: json.dumps(["\n```py\n", text]), MARKED),
    "long.json": (lambda text: json.dumps([*["a, b"] * 9000, text, *["c"] * 9000], indent=0), MARKED),
    "utf16.txt": (lambda text: text.replace("\n", "\r\n").encode("utf-16"), MARKED),
    "utf32.txt": (lambda text: text.encode("utf-32"), WRAPPED),
    "unmarked.txt": (lambda text: text.encode("utf-16-be"), WRAPPED),
    "unmarked-32.txt": (lambda text: text.encode("utf-32-le"), WRAPPED),
    "unmarked-32-be.txt": (lambda text: text.encode("utf-32-be"), WRAPPED),
    "latin.txt": (lambda text: f"é {text}".encode("latin-1"), WRAPPED),
    "a.so": (lambda text: b"\x7fELF\0\0\1\xfe%b\0\0" % text.encode(), WRAPPED),
    "a.docx": (lambda text: docx(*text.split("|")), [TERM, "ec|ho |weighting"]),
    "a.pdf": (lambda text: pdf(page(*text.split("\n"))), [*WRAPPED, "echo weight-\ning"]),
    "a.md.gz": (lambda text: gzip.compress(text.encode()), MARKED),
    "a.jar": (lambda text: zipped({"a.txt": "none", "b.tgz": tarred("c.md", text.encode())}), MARKED),
}
prose = st.lists(st.sampled_from(["the", "Graph,", "3.5", "echo.", "weight", "of\nit", "it's"]), max_size=8).map(
    " ".join
)


@pytest.mark.parametrize("name", FORMATS)
@settings(max_examples=20)
@given(before=prose, after=prose, data=st.data())
def test_a_planted_term_is_found_once_and_an_absent_one_never(name, before, after, data):
    write, spellings = FORMATS[name]
    for middle, expected in ((data.draw(st.sampled_from(spellings)), 1), ("echo and weighting", 0)):
        content = write(f"So {before} {middle} {after} end")
        opened = open_file(content if isinstance(content, bytes) else content.encode(), ending_of(name))
        document = Document(opened)
        counts = [sum(tally.found for tally in tallier.examine(document) or ()) for tallier in TALLIERS]
        quoted = QuoteFinder(TERM).examine(document)
        assert (opened.hole, counts[:2], quoted.found if quoted else 0) == (None, [expected] * 2, expected)
        assert counts[2] == expected or "\u00a0" in middle or "nbsp" in middle


@given(
    st.lists(st.sampled_from(["ab", "cd", "|", "(", ")", "(?:", "?", "*", "{0,2}", "[ef]", r"\w", r"\x61", " "])),
    st.data(),
)
def test_a_regular_expression_never_needs_a_word_that_one_of_its_matches_lacks(tokens, data):
    try:
        pattern = re.compile("".join(tokens))
    except re.error:
        return
    text = data.draw(st.from_regex(pattern, fullmatch=True)).encode()
    needed = required_words(pattern.pattern)
    assert needed is None or any(all(word in text for word in words) for words in needed)
