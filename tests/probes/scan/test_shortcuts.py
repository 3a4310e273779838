"""The screen, the sketches and the sections only save time: a count is what it would be if everything were rendered."""

import json
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from vendorprobe.corpora.reading.files import open_file
from vendorprobe.probes.scan.document import Document
from vendorprobe.probes.scan.sightings import count
from vendorprobe.probes.scan.tally import Tallier
from vendorprobe.probes.scan.terms import Matcher, Term

FEW = (Term("echo"), Term("echo", whole_word=True), Term("ec ho"), Term("ec.ho"), Term("ec, ho"))
# Too many for the screen.
MANY = (*FEW, *(Term(f"another long term {number}") for number in range(30)))
MARKUP = [
    *(" ", "\n", "\n\n", "-", "_", ".", ",", ", ", "=", "*", "**", "`", "~~", "[", "](./a,b)", "](.)", "<b>", "</b>"),
    *("<a b='.,'>", "<!-- . -->", "&nbsp;", "&shy;", "&#46;", "&comma;", "\n// ", "\n# ", "\n> ", '"\n"', '" +\n  f"'),
    *("\\n", "\\\n", "\\u00a0", "\\u002e", "\\u003cb\\u003e", "<\\/b>", "\x1b[1m", "\\u001b[0m", "\\e[1m", '\\n",\n "'),
]
# What prose has in any file.
IN_PROSE = [
    *("\\r\\n", "\\u2019", "\\\\n", "\\\\u00a0", "\\033[1m", "%20", "\u00ad", "''", '""', "' .\n '", " */\n/* "),
    *(
        ":class:`",
        " <http://a>`_",
        "[^1]",
        "{@code ",
        "}",
        "](http://a)",
        "&lt;b&gt;",
        "<!-- a -> b -->",
        "<tspan y='1'>",
    ),
]
# Markup that is not a format's own is looked for between words, and not within one.
_BESIDE_A_PREFIX = r'[>;m][^a-z]*f"|f".'
_ESCAPED = rf"\\u001b|\\u003c|\\e|\\/|{_BESIDE_A_PREFIX}"
ONLY_BETWEEN_WORDS = dict.fromkeys((".json", ".yaml"), _BESIDE_A_PREFIX) | {".md": _ESCAPED, ".html": _ESCAPED}
ONLY_BETWEEN_WORDS[".py"] = f"[<&*`]|{_ESCAPED}"
markup = st.lists(st.sampled_from(MARKUP), max_size=3).map("".join)


class Unsparing(Matcher):
    def scan(self, document):
        return super().scan(document)._replace(possibly_seen=set(FEW))


def matching(kind, terms):
    matcher = kind()
    matcher.add(terms)
    return matcher


MATCHERS = [matching(Unsparing, FEW), matching(Matcher, FEW), matching(Matcher, MANY)]


def counts(text, ending, terms):
    opened = open_file(text.encode(), ending)
    return [[count(each, Document(opened), term) for term in terms] for each in MATCHERS]


@pytest.mark.parametrize("ending", [".md", ".html", ".json", ".yaml", ".py"])
@settings(max_examples=300)
@given(before=markup, between=markup, after=markup)
def test_no_shortcut_loses_a_hit(ending, before, between, after):
    terms = FEW[2:] if re.search(ONLY_BETWEEN_WORDS[ending], between) else FEW
    rendered, screened, sketched = counts(f"{before}ec{between}ho{after}", ending, terms)
    assert screened == sketched == rendered


@pytest.mark.parametrize("ending", [".md", ".html", ".json", ".yaml", ".py"])
def test_no_shortcut_loses_a_hit_across_what_prose_has_in_any_file(ending):
    for between in (f"{left}{piece}{right}" for piece in IN_PROSE for left in ("", " ") for right in ("", " ")):
        rendered, screened, sketched = counts(f"ec{between}ho", ending, FEW[2:])
        assert screened == sketched == rendered, between


@pytest.mark.parametrize("ending", [".py", ".md", ".yaml"])
@pytest.mark.parametrize(
    ("regex", "text"),
    [
        ("hebb?ian", '("heb"\n "bian")'),
        ("hebbian|synaptic", '("heb" +\n  f"bian")'),
        (r"access_(count|total)", '("access_"\n "count")'),
        ("spreading.activation", '("spreading "\n "activation")'),
        (r"api\.example\.com", '"api.exam\\\n  ple.com"'),
    ],
)
def test_a_regular_expression_is_found_in_a_string_that_goes_on(ending, regex, text):
    term = Term(regex, regex=True)
    assert count(Matcher(), Document(open_file(text.encode(), ending)), term) == 1
    apart = text.replace("\n", ",\n")
    assert count(Matcher(), Document(open_file(apart.encode(), ending)), term) == 0


def test_a_hit_far_down_a_long_json_file_has_its_own_line():
    strings = [*["filler"] * 20_000, "**echo** weighting", *["filler"] * 20_000, "one,\u00a0two"]
    document = Document(open_file(json.dumps(strings, indent=0).encode(), ".json"))
    assert len(document.sections()) > 10
    tallies = Tallier(Matcher(), (Term("echo weighting"), Term("one, two")), spots=5).examine(document)
    assert [(tally.found, tally.spots[0].line) for tally in tallies] == [(1, 20_002), (1, 40_003)]
