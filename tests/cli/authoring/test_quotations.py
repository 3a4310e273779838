import pytest
from hypothesis import given
from hypothesis import strategies as st

from vendorprobe.cli.authoring.quotations import Paragraph, quotations


def found(text, **options):
    return [each.text for each in quotations(Paragraph(text, 1, **options)) if not each.unclosed]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('It says "off by default" and “on by\ndefault”.', ["off by default", "on by default"]),
        ('A “mixed pair" here', ["mixed pair"]),
        ('A 5" disk, a 3" one, and "real words"', ["real words"]),
        ('He said "the "inner" part" once', ['the "inner" part']),
        ("Zep's users' data isn't 'a real quote', in the '90s", ["a real quote"]),
        ("‘Zep’s graph’ and “it’s ‘so’ fine”", ["Zep's graph", "it's 'so' fine"]),
        ('\'Tis said "in words" here', ["in words"]),
        ("„auf Deutsch“ et « en français »", ["auf Deutsch", "en français"]),
        ('"first part ... second part […] third"', ["first part", "second part", "third"]),
        ("att ”allt raderas” och ”inget säljs”.", ["allt raderas", "inget säljs"]),
        ("»Wir löschen ›jede‹ Suche« und »sofort alles.«", ["Wir löschen ›jede‹ Suche", "sofort alles."]),
        ("彼は「すぐに『消去』する」と言い、他说“立即删除”了", ["すぐに『消去』する", "立即删除"]),
        ("Home » Docs » Page, a 5” disk", []),
        ('"it is...sold, call f(...)"', ["it is", "sold, call f(...)"]),
        ('("in brackets")—"after a dash"', ["in brackets", "after a dash"]),
        ('"a space before the end " he wrote', ["a space before the end"]),
    ],
)
def test_what_counts_as_a_quotation(text, expected):
    assert found(text) == expected


def test_a_mark_that_is_never_closed_is_reported_and_hides_nothing():
    first, second = quotations(Paragraph('An "open one\nand a "closed one".', 7))
    assert (first.unclosed, second.unclosed, second.text, second.line) == (True, False, "closed one", 8)


def test_a_block_quotation_needs_no_marks():
    assert found('All of "this" text', quoted=True) == ['All of "this" text']
    assert found('"Only this" says someone', quoted=True) == ["Only this"]
    assert found('"This." And that too.', quoted=True) == ['"This." And that too.']


words = st.lists(st.sampled_from(["graph", "Zep's", "users’", "(a)", "3.5", "é", "no,"]), min_size=1, max_size=5)


@given(st.lists(st.tuples(words.map(" ".join), words.map(" ".join), st.sampled_from(['""', "“”", '“"', "«»"]))))
def test_every_quotation_is_found_whatever_surrounds_it(parts):
    text = " ".join(f"{prose} {marks[0]}{quoted}{marks[1]}" for prose, quoted, marks in parts)
    assert found(text) == [quoted.replace("’", "'") for _, quoted, _ in parts]


@given(st.text("\"“”„«»'‘’ a.\n"))
def test_any_tangle_of_marks_gives_only_words_that_are_there(text):
    assert all(each.count("a") <= text.count("a") and each.strip() for each in found(text))
