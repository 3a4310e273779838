"""The screen, the sketches and the sections only save time: a count is what it would be if everything were rendered."""

import json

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
markup = st.lists(st.sampled_from(MARKUP), max_size=3).map("".join)


class Unsparing(Matcher):
    def scan(self, document):
        return super().scan(document)._replace(possibly_seen=set(FEW))


def matching(kind, terms):
    matcher = kind()
    matcher.add(terms)
    return matcher


MATCHERS = [matching(Unsparing, FEW), matching(Matcher, FEW), matching(Matcher, MANY)]


@pytest.mark.parametrize("ending", [".md", ".html", ".json", ".yaml", ".py"])
@settings(max_examples=300)
@given(before=markup, between=markup, after=markup)
def test_no_shortcut_loses_a_hit(ending, before, between, after):
    opened = open_file(f"{before}ec{between}ho{after}".encode(), ending)
    rendered, screened, sketched = ([count(each, Document(opened), term) for term in FEW] for each in MATCHERS)
    assert screened == sketched == rendered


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
