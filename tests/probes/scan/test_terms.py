import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from vendorprobe.probes.scan.document import Document
from vendorprobe.probes.scan.terms import Matcher, Term


def count(text, term, others=()):
    matcher = Matcher()
    matcher.add([term, *others])
    return len(list(matcher.spans(Document(text.encode() if isinstance(text, str) else text), term)))


def oracle(text, term):
    pattern = r"(?:[-_\u2010-\u2015]|\s+)?".join(map(re.escape, re.split("[-_ ]", term.text.strip("-_ "))))
    pattern = rf"(?<![^\W_]){pattern}(?![^\W_])" if term.whole_word else pattern
    return len(re.findall(pattern, text, 0 if term.case_sensitive else re.I))


terms = st.builds(
    Term,
    st.text("aabÉ.-_ ", min_size=1, max_size=4).filter(lambda t: t.strip("-_ ")),
    st.booleans(),
    st.booleans(),
    st.just(False),
)
texts = st.lists(st.text("aaaAbBéÉ1.-_ \n\u00a0–", max_size=40), min_size=5, max_size=10).map("".join)


@settings(max_examples=250)
@given(texts, terms, terms)
def test_the_matcher_agrees_with_re(text, term, other):
    assert count(text, term, [other]) == oracle(text, term)


@pytest.mark.parametrize(
    "text", ["coActivation", "CO_ACTIVATION", "co\n   activation", "co‑activation", "xcoactivations"]
)
def test_a_separator_stands_for_any_or_none(text):
    assert count(text, Term("co-activation")) == 1


def test_a_whole_word_ends_at_underscores_and_punctuation_but_not_at_accents():
    assert count("knowledge edge_id (edge) éedge edge2", Term("edge", whole_word=True)) == 2


def test_invalid_utf8_and_decomposed_letters_hide_nothing():
    assert count(b"\xfe CAFE\xcc\x81 caf\xc3\xa9\x80", Term("café")) == 2


def test_a_regular_expression_counts_as_re_does_line_by_line():
    assert count("aaa\r\nhebbian\r\n", Term("a{1,2}|^hebb(ian)?$", regex=True)) == 3
