import json

import pytest

from tests.support.site import (
    AUDIT,
    EXPERIMENT,
    IN_PARTS,
    OFF,
    ON,
    broken_links,
    build,
    many_vendors,
    page,
    record,
    words,
)


def answer(site, vendor, question="decays"):
    return words(page(site, f"vendors/{vendor}.html").get_element_by_id(f"answer-{question}"))


def lead(site):
    return words(page(site, "index.html").find_class("lead")[0])


def cells(site):
    return [words(cell) for cell in page(site, "index.html").xpath("//td/a[@class='cell']")]


def test_the_front_page_answers_its_question_and_says_who_speaks_of_what(project):
    record(project, audit=IN_PARTS)
    site = build(project)
    assert lead(site) == (
        "For 1 of the 3 vendors, a memory fades unless it is used. That is the verdict “yes”, given to "
        "Alpha (Hosted; opt-in). It rests on what the published text states. "
        "For the other 2 it is “none seen” (1) or “sealed” (1)."
    )
    opening = page(site, "index.html").find_class("opening")[0]
    assert "Stores for the memory of agents." in words(opening) and "Published by The Example Review" in words(opening)
    assert {"https://example.com/audit", "https://example.com/post"} <= set(opening.xpath(".//@href"))
    assert list(broken_links(site)) == []


@pytest.mark.parametrize(
    ("audit", "text", "expected"),
    [
        (
            IN_PARTS,
            ON,
            "For 2 of the 3 vendors, no fading was found. "
            "That is the verdict “none seen”, given to Alpha (Library) and Beta.",
        ),
        (
            AUDIT,
            OFF,
            "The answer is “no” for 1 of the 4 vendors: Alpha. It rests on what the published text states. "
            "For the other 3 it is “nothing found” (1), “closed” (1) or not checked (1).",
        ),
        (AUDIT, f"{ON} hebbian", "The answer is “nothing found” for 1 of the 4 vendors: Beta. It was searched for"),
        (
            many_vendors(30),
            OFF,
            "For 10 of the 30 vendors, a memory fades unless it is used. "
            "That is the verdict “yes”, given to those listed below.",
        ),
        (many_vendors(1), OFF, "This run bears out no answer. For the one vendor it is “sealed”."),
    ],
    ids=["contested", "free-text", "free-text-contested", "many", "none"],
)
def test_the_short_answer_follows_the_record(project, audit, text, expected):
    record(project, text, audit)
    assert lead(build(project)).startswith(expected)


def test_each_part_has_its_own_strength_and_the_unknown_has_none(project):
    record(project, audit=IN_PARTS)
    assert cells(build(project)) == [
        "Hosted: yes opt-in supported, documented Library: none seen supported, silent",
        "none seen supported, silent 2 surfaces not read whole",
        "sealed not known",
        "free supported, documented",
    ]


def test_an_absence_that_no_row_shows_is_not_called_supported(project):
    record(project, audit=IN_PARTS.replace('verdict = "sealed"', 'verdict = "unseen"'))
    site = build(project)
    assert cells(site)[2] == "none seen no check shows it" and "in doubt (1)" in lead(site)


def test_a_verdicts_meaning_is_shown_wherever_the_verdict_is(project):
    record(project, audit=IN_PARTS)
    site = build(project)
    names = ("index.html", "vendors/alpha.html", "compare/alpha.vs.beta.html", "method.html")
    downloads = [f"data/matrix.{suffix}" for suffix in ("md", "html", "csv", "json")]
    for file in (*(site / name for name in (*names, *downloads)), project.last_run / "report.md"):
        assert "A memory fades unless it is used." in file.read_text(), file


def test_an_answer_names_its_vendor_and_every_surface_that_was_not_read(project):
    record(project, audit=IN_PARTS)
    site = build(project)
    assert answer(site, "beta").startswith("Beta Does it decay?")
    assert "Not read: folder missing (unreachable). Beta's closed cloud." in answer(site, "beta")
    claim = words(page(site, "vendors/beta.html").get_element_by_id("claim-silent"))
    assert claim.startswith("Beta Unsaid.") and "Not searched: folder missing (unreachable); Beta's closed" in claim


def test_context_is_shown_apart_and_a_contested_text_is_not_passed_off_as_confirmed(project):
    record(project, ON, IN_PARTS)
    shown = answer(build(project), "alpha")
    assert "count for nothing in the verdict. It has a guide." in shown
    assert "Not wholly confirmed by this run: The service fades memories." in shown


def test_old_content_has_its_date_its_caveat_and_its_first_release_beside_the_answer(project, repository):
    for tag, text in (("v1.0", "memory"), ("v1.4", f"memory. {OFF}"), ("v2.0", f"A memory guide. {OFF}")):
        repository.git("tag", tag, repository.commit({"a.md": text}, date="2020-02-03T12:00:00Z"))
    corpus = f'kind = "git", vendor = "alpha", url = "{repository.path}", note = "Its docs are newer."'
    audit = IN_PARTS.replace('kind = "folder", vendor = "alpha", path = "alpha"', corpus)
    record(project, audit=audit.replace('source = "post"', 'source = "post", timeline.holds_since = "v1.4"'))
    site = build(project)
    assert cells(site)[0].startswith("Hosted: yes opt-in, since v1.4 supported, documented content of 2020-02-03")
    assert "Its docs are newer." in answer(site, "alpha")
    assert "By release: v1.0: fails; v1.4 to v2.0: holds." in answer(site, "alpha")
    assert json.loads((site / "data/claims.json").read_text())["rows"][0]["expected"] == "present, since v1.4"


def test_an_answer_says_when_its_experiment_was_skipped(project):
    record(project, audit=IN_PARTS.replace('["off"]', '["off", "tried"]') + EXPERIMENT)
    assert "supported, documented (experiment skipped)" in cells(build(project))[0]


def test_an_unknown_that_only_an_experiment_can_tell_is_withheld_without_it(project):
    audit = IN_PARTS.replace('"yes", conditions = "opt-in", rests_on = ["off"]', '"sealed", rests_on = ["tried"]')
    record(project, audit=audit + EXPERIMENT)
    assert "Hosted: not checked" in answer(build(project), "alpha")


def test_what_a_deletion_left_is_said_to_remain_and_is_no_change(project):
    record(project, audit=IN_PARTS + EXPERIMENT, experiments=True, allow_unisolated=True)
    claim = words(page(build(project), "vendors/alpha.html").get_element_by_id("claim-tried"))
    # Once in the row's key, and once as what remains. A change would give the text before and after.
    assert (claim.count("the text remains in it"), claim.count("Zanzibar")) == (1, 2)
    assert "the text remains in it" in (project.last_run / "report.md").read_text()


@pytest.mark.parametrize(
    ("audit", "other", "contrasts"),
    [
        (IN_PARTS, "beta", ["differs", "can’t be compared"]),
        (IN_PARTS, "gamma", ["can’t be compared", "can’t be compared"]),
        (
            IN_PARTS.replace('"sealed", rests', '"yes", rests').replace('"unseen", rests', '"yes", rests'),
            "gamma",
            ["same verdict", "can’t be compared"],
        ),
        (AUDIT.replace('"nothing found"', '"it does not"'), "beta", ["can’t be compared"]),
        (IN_PARTS.replace('"sealed", rests', '"unseen", rests'), "gamma", ["can’t be compared", "can’t be compared"]),
    ],
    ids=["defined", "unknown", "other-conditions", "two-wordings", "shown-by-no-check"],
)
def test_only_defined_verdicts_differ(project, audit, other, contrasts):
    record(project, audit=audit)
    pair = page(build(project), f"compare/alpha.vs.{other}.html")
    assert [words(mark) for mark in pair.find_class("contrast")] == contrasts
    assert "no answer" not in words(pair) and ("not asked" in words(pair)) == (len(contrasts) == 2)


def test_a_reader_gets_plain_words_and_no_advice_for_the_operator(project, closed_port):
    project.write({"docs/0/a.md": "memory"})
    project.run(f"""
        corpora.docs = {{ kind = "folder", path = "docs" }}
        corpora.down = {{ kind = "page", url = "http://127.0.0.1:{closed_port}/" }}
        claims.tree = {{ says = "So.", probe = "tree", corpus = "docs", expect.lacks = ["0"] }}
        claims.page = {{ says = "So.", probe = "quote", corpus = "down", text = "memory" }}
    """)
    shown = words(page(build(project), "vendors/_other.html"))
    assert "Expectedanything but “0”" in shown and "Could not reach" in shown and "run again" not in shown


def test_a_run_with_no_excerpts_still_quotes_and_shows_the_way_to_a_packages_release(project, registries):
    registries.wheel("thing", "1.2", {"thing/a.py": f"# memory. {OFF}"})
    audit = IN_PARTS.replace('"folder", vendor = "alpha", path = "alpha"', '"pypi", vendor = "alpha", name = "thing"')
    record(project, audit=audit, excerpts=False)
    shown = answer(build(project), "alpha")
    assert OFF in shown and "See it in release 1.2pip download" in shown and "thing==1.2" in shown
