import json

import pytest

from tests.support.project import verdict


def quote(text, more=""):
    return f'probe = "quote"\ntext = {json.dumps(text)}\n{more}'


@pytest.mark.parametrize(
    ("text", "document"),
    [
        ("off by default", "off\u00a0by\n   de\u00adfau\u200blt"),
        ('Zep\'s "graph"', "Zep’s “graph”"),
        ("café au lait", "cafe\u0301 au lait"),
        ("a[0].b * (c)", "x = a[0].b * (c)"),
        ("first line", "\ufefffirst\r\nline"),
    ],
)
def test_typography_and_wrapping_do_not_break_a_quote(project, text, document):
    result = project.check(quote(text, "strict = true"), {"a.md": document})
    assert (result.outcome, result.notes) == ("holds", ())


@pytest.mark.parametrize(
    ("text", "document"),
    [
        ("opt-in and off by default", "**opt-in** and _off\nby_ default"),
        ("top_k × 3 links", "`top_k × 3` [link](https://example.com/a_(b))s"),
        ("links concepts on use", "  // links concepts\n  // on use"),
        ("links concepts on use", "/*\n * links concepts\n * on use */"),
        ("is very much so", "is **very *much* so**"),
    ],
)
def test_markup_is_forgiven_with_a_note_unless_strict(project, text, document):
    result = project.check(quote(text), {"a.md": document})
    assert (result.outcome, len(result.notes)) == ("holds", 1)
    assert project.check(quote(text, "strict = true"), {}).outcome == "fails"


@pytest.mark.parametrize(
    ("text", "document"),
    [
        ("Off by default", "off by default"),
        ("a.c*", "abcc"),
        ("234", "2*3*4"),
        ("items[0](x)", "items[0](y)"),
        ("snakecasename", "snake_case_name"),
        ("f(args, kwargs)", "f(*args, **kwargs)"),
    ],
)
def test_nothing_else_is_forgiven(project, text, document):
    assert verdict(project.check(quote(text), {"a.md": document})) == ("fails", None, 0)


def test_a_near_miss_fails_and_shows_the_nearest_passage(project):
    result = project.check(quote("Decay is off by default"), {"a.md": "Intro.\n\nNow Decay is on by default here."})
    assert (result.outcome, result.hits, result.nearest.line) == ("fails", (), 3)
    assert "Decay is on by default" in result.nearest.excerpt.match


def test_a_missing_file_is_the_finding_and_the_new_place_is_shown(project):
    result = project.check(quote("off by default", 'paths = "old.md"'), {"new.md": "\noff by default"})
    assert (result.outcome, result.nearest.path, result.nearest.line) == ("fails", "new.md", 2)


def test_a_miss_without_a_control_is_inconclusive(project):
    assert project.check(quote("off by default"), {}, control=None).reason == "no-control"


def test_an_empty_corpus_fails_no_quote(project):
    (project.root / "docs").mkdir()
    assert project.check(quote("off by default", 'paths = "a.md"\ncontrol = "x"')).outcome == "inconclusive"


def test_lines_are_right_in_a_file_of_many_blocks(project):
    result = project.check(quote("off by default"), {"a.md": "some words here\n" * 200_000 + "off by\ndefault"})
    assert [hit.line for hit in result.hits] == [200_001]


def test_a_passage_keeps_its_lines_and_is_not_cut_inside_a_word(project):
    code = f"{'filler ' * 40}\ndef search():\n\n    if logging:\n        log(query)\n{'padding ' * 40}"
    excerpt = project.check('probe = "quote"\ntext = "logging: log(query)"', {"a.py": code}).hits[0].excerpt
    assert (excerpt.before, excerpt.match, excerpt.after) == (
        "def search():\n    if ",
        "logging:\n        log(query)",
        "",
    )
