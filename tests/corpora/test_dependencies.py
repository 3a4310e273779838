import shutil

import pytest

from tests.support.project import verdict

SENDS = 'probe = "count"\nterms = ["beacon"]\nexpect = { at_least = 1 }\n'
APP = 'kind = "pypi"\nname = "app"\n'


def publish(registries):
    registries.wheel("app", "1.0", {"app/a.py": "memory"})
    registries.wheel("app", "2.0", {"app/a.py": "memory"}, requires=["the-hub>=1,<3"])
    for version, text in (("1.0", "quiet"), ("2.0", "beacon"), ("3.0", "beacon beacon")):
        registries.wheel("the_hub", version, {"hub/send.py": text, "app/a.py": "a namesake"}, requires=["wire"])
    registries.projects["the-hub"] = registries.projects["the_hub"]
    registries.wheel("wire", "0.1", {"wire.py": "beacon"})


@pytest.mark.slow
def test_a_dependency_is_read_at_a_version_that_is_allowed_and_stays_pinned(project, registries, tmp_path):
    publish(registries)
    assert verdict(project.check(SENDS, corpus=APP)) == ("fails", None, 0)
    project.claim(SENDS, APP + 'dependencies = ["The_Hub", "wire"]')
    record = project.run()
    assert [hit.path for hit in record.results[0].hits] == ["hub/send.py", "wire.py"]
    assert (record.corpora["main"].version, record.corpora["main"].notes) == ("2.0", ("With the-hub 2.0, wire 0.1.",))

    registries.wheel("the_hub", "2.5", {"hub/send.py": "quiet"})
    shutil.rmtree(tmp_path / "cache")
    assert project.cli("verify", project.last_run).stdout == "1 of 1 row the same.\n"


@pytest.mark.slow
def test_only_an_earlier_release_may_lack_a_dependency(project, registries):
    publish(registries)
    result = project.check(SENDS + 'timeline.holds_since = "2.0"', corpus=APP + 'dependencies = "the-hub"')
    assert (result.outcome, result.since) == ("holds", "2.0")
    result = project.check(SENDS, corpus=APP + 'dependencies = "the-hob"')
    assert (result.reason, "Did you mean `the-hub`?" in result.advice) == ("gone", True)


@pytest.mark.slow
def test_an_npm_dependency_is_laid_out_under_node_modules(project, registries):
    registries.npm("app", "1.0.0", {"a.js": "memory"}, dependencies={"hub": "^1.0.0"})
    for version in ("1.1.0", "2.0.0"):
        registries.npm("hub", version, {"send.js": f"beacon {version}"})
    (hit,) = project.check(SENDS, corpus='kind = "npm"\nname = "app"\ndependencies = "hub"').hits
    assert (hit.path, hit.excerpt.after) == ("node_modules/hub/send.js", " 1.1.0")
    assert project.cli("verify", project.last_run).returncode == 0


@pytest.mark.slow
def test_a_file_is_downloaded_again_only_when_the_registry_says_that_it_is_another(project, registries, tmp_path):
    values, corpus = [], 'kind = "npm"\nname = "app"'
    for text in ("memory beacon", None, "memory"):
        if text:
            registries.npm("app", "1.0.0", {"a.js": text})
        shutil.rmtree(tmp_path / "npm-cache", ignore_errors=True)
        values.append((project.check(SENDS, corpus=corpus).value, len(registries.downloads)))
    assert values == [(1, 1), (1, 1), (0, 2)]
