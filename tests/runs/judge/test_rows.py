from typing import get_args

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import TypeAdapter

from vendorprobe.audit.expect import Expectation
from vendorprobe.corpora.evidence import ControlResult, Doubt
from vendorprobe.errors import Reason
from vendorprobe.probes.measurement import Measurement
from vendorprobe.probes.text.count import CountClaim
from vendorprobe.runs.judge.expectation import meets
from vendorprobe.runs.judge.rows import judge

expectation = TypeAdapter(Expectation).validate_python
controls = st.builds(ControlResult, kind=st.sampled_from(["present", "own", "planted", "decoy"]), passed=st.booleans())
doubts = st.builds(Doubt, st.sampled_from(get_args(Reason)), st.just("Advice."))


def judged(expect, **measured):
    claim = CountClaim(says="So.", probe="count", corpus="c", terms=["a"], expect=expect)
    return judge("it", "c", claim, Measurement(**measured))


@given(st.sampled_from([0, {"at_most": 0}, {"each": 0}]), st.lists(controls, max_size=3), st.lists(doubts, max_size=1))
def test_an_absence_holds_only_with_a_passed_control_and_a_whole_scope(expect, controls, doubts):
    result = judged(expect, value=0, by_term={"a": 0}, controls=tuple(controls), doubts=tuple(doubts))
    sound = not doubts and all(c.passed for c in controls) and any(c.kind in ("present", "own") for c in controls)
    assert result.outcome == ("holds" if sound else "inconclusive")
    assert sound or (result.reason and result.advice)


@given(st.integers(0, 5), st.integers(0, 5), st.sampled_from(["equals", "at_least", "at_most"]))
def test_a_bound_is_judged_as_all_the_values_it_allows(bound, wanted, key):
    expect = expectation({key: wanted})
    truths = {meets(expect, value, {}, exact=True) for value in range(bound, 8)}
    assert meets(expect, bound, {}, exact=False) == (truths.pop() if len(truths) == 1 else None)


@pytest.mark.parametrize(
    ("expect", "value", "if_exact", "if_subset"),
    [
        (["b", "a"], ["a", "b"], True, None),
        (["a", "b"], ["a"], False, None),
        (["a"], ["a", "c"], False, False),
        ({"contains": ["a"]}, ["a"], True, True),
        ({"contains": ["b"]}, ["a"], False, None),
        ({"lacks": ["*.md"]}, ["a.py"], True, None),
        ({"lacks": ["*.md"]}, ["x/a.md"], False, False),
        ({"only": ["src/"]}, ["src/a"], True, None),
        ({"only": ["src/"]}, ["src/a", "b"], False, False),
        ({"only": ["src/"]}, [], False, None),
        ({"absent": True}, None, True, None),
        ("MIT", "BSD", False, None),
        (0, False, False, None),
        (True, 1, False, False),
    ],
)
def test_lists_and_other_values(expect, value, if_exact, if_subset):
    assert [meets(expectation(expect), value, {}, exact=exact) for exact in (True, False)] == [if_exact, if_subset]


def test_the_most_specific_cause_wins():
    failed = ControlResult(kind="present", passed=False)
    found = judged(0, value=0, controls=(failed,), doubts=(Doubt("incomplete", "x"), Doubt("blocked", "y")))
    assert found.reason == "blocked"


def test_a_failed_decoy_voids_even_a_hit():
    assert (
        judged({"at_least": 1}, value=3, controls=(ControlResult(kind="decoy", passed=False),)).outcome
        == "inconclusive"
    )


def test_a_term_that_was_missed_needs_a_control_even_beside_one_that_was_found():
    assert judged({"each": {"at_least": 1}}, value=1, by_term={"a": 1, "b": 0}).reason == "no-control"
