import json
import shutil

import feedparser
import pytest

from tests.support.site import EXPERIMENT, IN_PARTS, OFF, ON, broken_links, build, page, record, words
from vendorprobe import limits
from vendorprobe.runs.drift.history import History

URL = "https://example.com/audit/"
RED = "#a8271d"


def week(project, text=OFF, audit=IN_PARTS, **options):
    return project.reports / record(project, text, audit, **options).id


def outage(project, audit=IN_PARTS):
    shutil.rmtree(project.root / "alpha", ignore_errors=True)
    return project.reports / project.run(audit).id


def feed(project):
    parsed = feedparser.parse((build(project, url=URL) / "feed.xml").read_bytes())
    assert (parsed.bozo, parsed.version) == (False, "atom10")
    return parsed.entries


def log(project):
    return [words(each) for each in page(build(project), "changes.html").xpath("//*[starts-with(@id, 'run-')]")]


def test_a_subscriber_hears_of_each_real_change_and_of_nothing_else(project):
    week(project)
    outage(project)
    week(project, f"News. {OFF}")
    week(project, audit=IN_PARTS.replace("Unsaid.", "Never said."))
    assert feed(project) == []
    week(project, ON)
    (broke,) = feed(project)
    week(project, only=["off"])
    outage(project)
    week(project)
    entries = feed(project)
    assert [entry.title for entry in entries] == [
        "Alpha (Hosted): Does it decay? “yes” is now supported. It was contested. Recovered: 1.",
        "Alpha (Hosted): Does it decay? “yes” is now contested. It was supported. Broke: 1.",
    ]
    assert (entries[1].id, entries[1].updated_parsed) == (broke.id, broke.updated_parsed)
    assert broke.link.startswith(f"{URL}changes.html#run-")
    assert f'href="{URL}vendors/alpha.html#claim-off"' in broke.content[0].value
    assert "<del>off</del> <ins>on</ins>" in broke.content[0].value and "Never said" not in broke.content[0].value
    assert list(broken_links(project.root / "site")) == []


def test_a_changed_verdict_leads_and_fails_diff(project):
    before, after = week(project), week(project, audit=IN_PARTS.replace('verdict = "yes"', 'verdict = "no"'))
    said = "Alpha (Hosted): Does it decay? Now “no”, which is supported. It was “yes”."
    assert [entry.title for entry in feed(project)] == [said] and log(project)[0][11:].startswith(said)
    done = project.cli("diff", before, after, "--json")
    assert done.returncode == 1 and json.loads(done.stdout)["answers"] == [
        {
            **{"kind": "verdict", "vendor": "alpha", "question": "decays", "of": "Hosted"},
            "before": {"verdict": "yes", "status": "supported", "unshown": False},
            "after": {"verdict": "no", "status": "supported", "unshown": False},
        }
    ]
    assert project.cli("check").stdout.splitlines()[:2] == ["A verdict changed (1)", f"  {said}"]


@pytest.mark.parametrize(
    ("old", "new", "titles"),
    [
        ('of = "Hosted"', 'of = "Cloud"', []),
        ("none seen", "not seen", []),
        ("gamma.decays = ", "# ", ["Gamma: Does it decay? “sealed” is withdrawn."]),
        ('terms = ["hebbian"]', 'terms = ["guide"]', ["Alpha (Library): Does it decay? “none seen” is now contested."]),
    ],
)
def test_an_edit_is_news_only_if_it_changes_what_is_said_of_a_vendor(project, old, new, titles):
    week(project)
    week(project, audit=IN_PARTS.replace(old, new))
    assert [entry.title.partition(" It was")[0] for entry in feed(project)] == titles


def test_a_break_names_its_vendor_and_has_the_edit_beside_it(project):
    audit = IN_PARTS.replace('["off"]', '["guide"]')
    week(project, audit=audit)
    week(project, ON, audit.replace("It is opt-in.", "It is optional."))
    assert [entry.title for entry in feed(project)] == ["Broke. Alpha: It is optional."]
    assert "The author also edited: says." in log(project)[0]


def test_a_row_that_becomes_skipped_is_the_headline_once(project):
    week(project, audit=IN_PARTS + EXPERIMENT, experiments=True, allow_unisolated=True)
    for _ in range(2):
        week(project, audit=IN_PARTS + EXPERIMENT)
    assert [entry.title for entry in feed(project)] == ["Skipped, and so no longer checked. Alpha: Deleted text stays."]


def test_an_outage_its_end_and_a_quiet_run_get_a_line_each(project):
    week(project)
    outage(project)
    outage(project)
    week(project)
    ended, quiet, began, first = (line[11:] for line in log(project))
    assert ended.startswith("The outage ended, and these were checked again. Alpha: folder alpha (3 checks")
    assert "Not checked, which says nothing of the vendor. Alpha: folder alpha (3 checks, unreachable)." in began
    assert (quiet, first) == ("Nothing changed.", "The first run.")


def test_a_large_outage_neither_joins_a_break_in_the_feed_nor_cuts_it(project):
    many = "".join(
        f'[claims.c{n}]\nsays = "Filler."\nprobe = "quote"\ncorpus = "alpha"\ntext = "memory"\n'
        for n in range(limits.CHANGES_LISTED + 5)
    )
    size = '[claims.size]\nsays = "Beta has files."\nprobe = "files"\ncorpus = "beta"\n'
    late = '[claims.late]\nsays = "Gamma has one file."\nprobe = "files"\ncorpus = "gamma"\nexpect = 1\n'
    week(project, audit=IN_PARTS + many + size + late)
    project.write({"beta/more.md": "memory"})
    outage(project, IN_PARTS + many + size + late)
    (entry,) = feed(project)
    assert entry.title == "Broke. Gamma: Gamma has one file. And 1 more change, for Beta."
    assert "Alpha" not in entry.content[0].value and "Beta has files." in entry.content[0].value


def test_the_badge_stays_red_while_a_failure_cannot_be_checked(project):
    week(project)
    assert RED not in (build(project) / "badge.svg").read_text()
    week(project, ON)
    outage(project)
    badge = (build(project) / "badge.svg").read_text()
    assert RED in badge and "2 hold, 1 fail, 3 inconclusive" in badge


def test_the_runs_of_a_sample_that_was_replaced_are_no_part_of_the_history(project):
    project.write({"docs/a.md": "memory"})
    project.claim('probe = "files"')
    project.write({"audit.toml": (project.root / "audit.toml").read_text().replace('"Test"', '"A sample"')})
    project.run()
    week(project)
    project.write({"audit.toml": (project.root / "audit.toml").read_text().replace('"Test"', '"Renamed"')})
    project.run()
    assert [line[11:] for line in log(project)] == ["Nothing changed.", "The first run."]


def test_an_outage_of_a_measured_bound_is_no_news(project):
    size = '[claims.size]\nsays = "So."\nprobe = "count"\ncorpus = "more"\nterms = ["memory"]\n'
    more = '[corpora.more]\nkind = "folder"\nvendor = "alpha"\npath = "more"\n'
    audit = IN_PARTS.replace('["off"]', '["off", "size"]') + size + more
    for is_there in (True, False, False, True):
        shutil.rmtree(project.root / "more", ignore_errors=True)
        project.write({"more/a.md": "no hit, and no control"} if is_there else {})
        week(project, audit=audit)
    kinds = [[change.kind for change in entry.answers] for entry in History(project.reports).entries]
    assert (kinds, feed(project)) == ([[], ["outage"], [], ["outage"]], [])


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ('verdict = "yes"', 'verdict = "no"', "Now “no”, which is unverified."),
        ('"Hosted", verdict = "yes"', '"Cloud", verdict = "no"', "“no”, which is unverified."),
        ("alpha.cost = ", "# ", "“free”, which is unverified."),
    ],
    ids=["verdict", "part", "answer"],
)
def test_a_verdict_that_is_new_during_an_outage_has_the_status_that_the_run_recorded(project, old, new, said):
    audits = [IN_PARTS, IN_PARTS.replace(old, new)][:: -1 if new == "# " else 1]
    runs = week(project, audit=audits[0]), outage(project, audits[1])
    for text in (project.call("diff", *runs).stdout, feed(project)[0].title):
        assert said in text and "which is supported" not in text


def test_a_recovery_beside_an_outage_is_not_called_supported(project):
    more = '[corpora.more]\nkind = "folder"\nvendor = "alpha"\npath = "more"\n'
    audit = IN_PARTS.replace('corpus = "alpha", text', 'corpus = ["alpha", "more"], text') + more
    project.write({"more/a.md": OFF})
    week(project, ON, audit)
    shutil.rmtree(project.root / "more")
    week(project, OFF, audit)
    assert "“yes” is now partial. It was contested." in feed(project)[0].title


def test_a_verdict_that_no_check_shows_is_never_called_supported(project):
    audit = IN_PARTS.replace('verdict = "yes"', 'verdict = "unseen"')
    runs = week(project), week(project, audit=audit)
    assert "Now “none seen”, which is shown by no check." in project.call("diff", *runs).stdout
    assert json.loads(project.call("diff", *runs, "--json").stdout)["answers"][0]["after"]["unshown"]
    outage(project, audit)
    week(project, ON, audit)
    broke, changed = (entry.title for entry in feed(project))
    assert "which is shown by no check" in changed and "is now contested. It was shown by no check." in broke
