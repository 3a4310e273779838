"""A page that a browser has printed reads as it looks."""

import pytest

from tests.support.documents import line, page, pdf
from tests.support.project import verdict

PAGE = """
<h1 style="letter-spacing:.3em;text-transform:uppercase">Hebbian learning</h1>
<h2 style="letter-spacing:.12em">Synaptic plasticity</h2>
<p>It is called <span style="letter-spacing:.5em">Trust ranking</span> here.
<p>We never sell<sup>12</sup>, rent<sup>a</sup> or lend<sup>[3]</sup> data, as of 2024<sup>4</sup> at least.
<p>It holds 10<sup>6</sup> facts in O(n<sup>2</sup>) time. The pen is tall.
<p><sup>12</sup>Brokers included.
<p>more things—<br>yet others<br>—and/<br>or the rest —<br>all of it
<p>我们使用记忆<br>衰减算法
<p dir=rtl>نحن لا نبيع بياناتك
"""


@pytest.fixture(scope="module")
def printed(chromium):
    with chromium.new_page() as tab:
        tab.set_content(PAGE)
        return {"a.pdf": tab.pdf()}


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("HEBBIAN LEARNING", 1),
        ("Synaptic plasticity", 1),
        ("called Trust ranking here", 1),
        ("We never sell", 1),
        ("We never sell, rent or lend data, as of 2024 at least.", 1),
        ("We never sell12, renta or lend[3] data", 1),
        ("in O(n2) time", 1),
        ("Brokers included.", 1),
        ("more things—yet others—and/or the rest — all of it", 1),
        ("记忆衰减算法", 1),
        ("It holds 10 facts", 0),
        ("in O(n) time", 0),
        ("HEBBIANLEARNING", 0),
    ],
)
def test_a_quotation_is_found_as_it_looks(project, printed, text, count):
    result = project.check(f'probe = "quote"\ntext = "{text}"', printed)
    assert (result.value, result.exact) == (count, True)


@pytest.mark.parametrize(
    ("term", "count"), [("hebbian", 1), ("plasticity", 1), ("sell", 1), ("记忆衰减", 1), ("thepen", 0)]
)
def test_a_word_counts_once(project, printed, term, count):
    result = project.check(f'probe = "count"\nterms = ["{term}"]\nwhole_word = true', printed)
    assert (result.value, result.exact) == (count, True)


def test_a_regular_expression_takes_a_narrow_gap_for_a_space(project):
    apart = "".join(line(letter, x=40 + 8 * index, y=713) for index, letter in enumerate("abcde"))
    assert project.check("probe = 'count'\nterms = ['b\\s+c']\nregex = true", {"a.pdf": pdf(apart)}).value == 1


def test_the_miss_of_an_arabic_word_is_a_bound(project, printed):
    result = project.check('probe = "count"\nterms = ["ذاكرة"]\nexpect = 0', printed)
    assert verdict(result) == ("inconclusive", "incomplete", 0)


def test_letters_that_stand_apart_can_be_quoted_apart(project):
    apart = "".join(line(letter, x=40 + 8 * index, y=713) for index, letter in enumerate("abcde"))
    files = {"a.pdf": pdf(apart + page("are vari-", "ables"))}
    assert project.check('probe = "quote"\ntext = "a b c d e are variables"', files).value == 1
