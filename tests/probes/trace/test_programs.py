"""The four answers that a program can get, in every language."""

import pytest

from tests.probes.trace.programs import go, python, rust, typescript
from tests.support.tracing import links, reached


def each_of(table):
    cases = [
        pytest.param(language, language.program(body), id=f"{language.__name__.rpartition('.')[2]}: {kind}")
        for language in (python, typescript, go, rust)
        for kind, body in getattr(language, table).items()
    ]
    return pytest.mark.parametrize(("language", "text"), cases)


def the_write(language):
    return [language.CONTROL.partition(":")[2]]


@each_of("REACHING")
def test_a_write_is_reached_through(language, text):
    assert reached(text, language.ENTRY, language.CONTROL) == the_write(language)


@each_of("HANDING_OFF")
def test_a_write_is_handed_off_through(language, text):
    assert reached(text, language.ENTRY, language.CONTROL) == the_write(language)
    assert "handoff" in links(text, language.ENTRY)


@each_of("CLEAN")
def test_no_write_is_found_in(language, text):
    assert reached(text, language.ENTRY, language.CONTROL) == []


@each_of("BOUNDS")
def test_the_answer_is_only_a_bound_past(language, text):
    assert reached(text, language.ENTRY, language.CONTROL) == ["?"]
