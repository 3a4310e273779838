"""A quotation's edges are where its reader sees them, whatever markup or escape stands there."""

import pytest


def outcome(project, text, name, content):
    return project.check(f"probe = 'quote'\ntext = '{text}'", {name: content}).outcome


@pytest.mark.parametrize(
    ("text", "name", "content"),
    [
        ("We can", "a.html", "We can&#39;t share"),
        ("We can", "a.html", "We can&rsquo;t share"),
        ("We can", "a.js", r"s = 'We can\'t share'"),
        ("We can", "a.json", r'{"a": "We can\u2019t share"}'),
        ("WE CAN", "a.md", "WE CAN'T"),
        ("safe to share", "a.md", "It is **un**safe to share"),
        ("safe to share", "a.md", "It is *un*safe to share"),
        ("safe to share", "a.html", "It is <b>un</b>safe to share"),
        ("safe to share", "a.html", "It is un&shy;safe to share"),
        ("safe to share", "a.html", "It is un<wbr>safe to share"),
        ("compliant with it", "a.md", "It is non\u2011compliant with it"),
        ("compliant with it", "a.md", "It is non-\ncompliant with it"),
        ("10 ms", "a.md", "It takes 5–10 ms"),
        ("up to 10", "a.md", "It holds up to 10\u202f000"),
        ("up to 10", "a.md", "It holds up to 10'000"),
        ("5%", "a.md", "It is **-5%**"),
        ("50 per call", "a.md", "It is $.50 per call"),
    ],
)
def test_a_part_of_a_word_or_a_number_is_no_quotation(project, text, name, content):
    assert outcome(project, text, name, content) == "fails"


@pytest.mark.parametrize(
    ("text", "name", "content"),
    [
        ("safe to share", "a.md", "It is **safe to share**, always"),
        ("safe to share", "a.md", "**Note:**safe to share"),
        ("safe to share", "a.html", "<li>Fast</li><li>safe to share</li><li>Small</li>"),
        ("safe to share", "a.html", "<span>Fast</span><span>safe to share</span>"),
        ("safe to share", "a.html", "is&nbsp;safe to share&hellip;"),
        ("safe to share", "a.md", "It is fast–safe to share"),
        ("safe to share", "a.sql", "-- safe to share"),
        ("weight(a)", "a.py", "x = rate*weight(a)"),
        ("kwargs)", "a.py", "f(a, **kwargs)"),
        ("up to 10", "a.md", "It holds up to 10 100-page books"),
    ],
)
def test_a_whole_quotation_holds_beside_markup(project, text, name, content):
    assert outcome(project, text, name, content) == "holds"


def test_an_unseen_character_that_was_pasted_with_a_term_changes_nothing(project):
    assert project.check('probe = "count"\nterms = ["\\ufeffhebbian\\u200b"]', {"a.md": "hebbian"}).value == 1
