"""The first pass, the sketches and the sections only save time: a count is as if everything were rendered."""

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
# With a word that is long enough to lead to its gaps.
LONGER = (Term("echo wave"), Term("echo.wave"), Term("Echo wave", case_sensitive=True), Term("long echo wave"))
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
        return super().scan(document)._replace(possibly_seen={*FEW, *LONGER})


def matching(kind, terms):
    matcher = kind()
    matcher.add(terms)
    return matcher


MATCHERS = [matching(kind, terms) for kind, terms in ((Unsparing, FEW + LONGER), (Matcher, FEW + LONGER))]


def counts(text, ending, terms):
    opened = open_file(text.encode(), ending)
    return [[count(each, Document(opened), term) for term in terms] for each in MATCHERS]


@pytest.mark.parametrize("ending", [".md", ".html", ".json", ".yaml", ".py"])
@settings(max_examples=300)
@given(before=markup, between=markup, after=markup)
def test_no_shortcut_loses_a_hit(ending, before, between, after):
    terms = FEW[2:] if re.search(ONLY_BETWEEN_WORDS[ending], between) else FEW
    rendered, spared = counts(f"{before}ec{between}ho{after}", ending, terms)
    assert spared == rendered
    rendered, spared = counts(f"{before}long Echo{between}wave{after}", ending, LONGER)
    assert spared == rendered


@pytest.mark.parametrize("ending", [".md", ".html", ".json", ".yaml", ".py"])
def test_no_shortcut_loses_a_hit_across_what_prose_has_in_any_file(ending):
    for between in (f"{left}{piece}{right}" for piece in IN_PROSE for left in ("", " ") for right in ("", " ")):
        for text, terms in ((f"ec{between}ho", FEW[2:]), (f"long Echo{between}wave", LONGER)):
            rendered, spared = counts(text, ending, terms)
            assert spared == rendered, text


WORDS = st.lists(st.sampled_from(["a", "co", "f", "echo", "wave2", "É"]), min_size=2, max_size=4)
IN_A_TERM = st.sampled_from([" ", "-", "_", "  ", ".", ", ", "::", " = ", "(", "'", "/", "<", "\\", "%"])
JOINTS = st.sampled_from(["", " ", "-", "_", "\n", " \n\t", "-\n  ", "\u00a0", "\u2011", "\u00ad"])


@settings(max_examples=100)
@given(data=st.data(), words=WORDS, ending=st.sampled_from([".py", ".md"]))
def test_the_first_pass_finds_every_spelling_of_a_term(data, words, ending):
    term = Term(words[0] + "".join(data.draw(IN_A_TERM) + word for word in words[1:]))
    first, *others = term.words()
    spelled = first + "".join(data.draw(JOINTS) + word for word in others)
    document = Document(open_file(f"So {spelled.upper()}".encode(), ending))
    assert (3, len(document.data)) in matching(Matcher, [term]).spans(document, term)


def alone(term, text, ending):
    return count(matching(Matcher, [term]), Document(open_file(text.encode(), ending)), term)


@pytest.mark.parametrize(
    ("text", "ending"),
    [
        ('"<b>Heb</b>bian"', ".js"),
        ('"<b>Heb<\\/b>bian"', ".js"),
        ('"&lt;b&gt;Heb&lt;/b&gt;bian"', ".go"),
        ('print("\\033[1mHeb\\033[0mbian")', ".py"),
        ('"Heb\\u00adbian"', ".java"),
        ('"\\x48ebbian"', ".js"),
        ("/// The `Hebb`ian rule", ".rs"),
        ("# The [Hebb](https://example.com)ian rule", ".py"),
        (" * The {@code Hebb}ian rule", ".java"),
        ("H<b>ebbian</b>", ".html"),
        ("Use <b>Heb</b>bian rules.\n\n>Note: a-->b", ".md"),
        ("<h1>Heb<a title='a>b' onClick={()=>go()}>bian {items.map(i=>i.name)}</a></h1>", ".tsx"),
        ("<h1>Heb<!-- a->b --><wbr>bian <?php echo $page->title ?></h1>", ".php"),
        ("a*b " * 100 + "Heb**bian**", ".md"),
        ("".join(f"<tspan x='{x}'>{letter}</tspan>" for x, letter in enumerate("Hebbian")), ".svg"),
        ("Heb[bian](a.md)", ".md"),
        ("_Heb_**bian**", ".md"),
        ('"a\\n**H**ebbian"', ".json"),
    ],
)
def test_a_word_is_found_with_markup_in_the_middle(text, ending):
    assert alone(Term("hebbian"), text, ending) == 1


@pytest.mark.parametrize(
    "text",
    [
        f"echo <a href='{'x' * 5_000}'>wave</a>",
        "<i>echo</i> and " * 500 + "echo <b>wave</b>",
        "<echo>" * 50_000 + "echo <b>wave</b>",
    ],
    ids=["a long gap", "many gaps", "gaps within gaps"],
)
def test_a_term_is_found_where_its_gaps_are_not_worth_following(text):
    assert alone(Term("echo wave"), text, ".html") == 1
    assert alone(Term("echo wave"), text.replace("wave", "a wave"), ".html") == 0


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
    terms = (Term("echo weighting"), Term("two"), Term("one, two"))
    # Without a comma in any term, each section is searched by itself.
    for many in (2, 3):
        tallies = Tallier(Matcher(), terms[:many], spots=5).examine(document)
        lines = [(tally.found, tally.spots[0].line) for tally in tallies]
        assert lines == [(1, 20_002), (1, 40_003), (1, 40_003)][:many]
