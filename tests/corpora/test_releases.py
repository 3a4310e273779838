import datetime
import random
import subprocess

import pytest

import vendorprobe
from vendorprobe.corpora.access import Access, Pin, Settings
from vendorprobe.corpora.git.tags import series, tag_rank
from vendorprobe.corpora.versions import in_order, rank
from vendorprobe.errors import Unavailable

PYPI, NPM = 'kind = "pypi"\nname = "thing"\n', 'kind = "npm"\nname = "thing"\n'


@pytest.fixture
def opened(project):
    def corpus_and_visit(corpus, **settings):
        project.claim('probe = "count"\nterms = ["x"]', corpus)
        audit = vendorprobe.load_audit(project.root)
        access = Access(audit=audit, evidence=project.root, settings=Settings(**settings))
        return audit.corpora["main"], access.visit("main")

    return corpus_and_visit


def test_versions_sort_by_number_with_prereleases_before_their_release():
    ordered = ["0.9", "1.0.0-1", "1.0.0-beta.2", "1.0.0-beta.11", "1.0.0rc1", "1.0.0+b", "1.0.post1", "1.0.0.1", "1.10"]
    assert sorted(set(ordered), key=rank) == ordered
    many = [f"{major}.{minor}.0" for major in range(40) for minor in range(25)]
    assert in_order(random.Random(1).sample(many, len(many)), rank) == many


@pytest.mark.parametrize(
    ("own", "expected"),
    [(None, ["0.9", "v1.0.0", "v1.10.0"]), ("sdk2@2.0.0", ["sdk2@1.0.0", "sdk2@2.0.0"]), ("a==1.0", ["a==1.0"])],
)
def test_the_tags_of_one_product_are_its_releases(own, expected):
    tags = ["v1", "nightly", "v1.10.0", "v2.0.0-rc.1", "v1.0.0", "0.9", "sdk2@1.0.0", "sdk2@2.0.0", "a==1.0"]
    assert in_order(series({tag: tag for tag in tags}, own), tag_rank, own) == expected


def test_a_tag_without_a_dot_or_with_a_word_for_final_is_a_release():
    commits = {"v1": "b", "v1.0.RELEASE": "a", "v1.1.Final": "b", "v2": "c", "v2.1": "d", "v3.0.M1": "e"}
    assert in_order(series(commits, None), tag_rank) == ["v1.0.RELEASE", "v1.1.Final", "v2", "v2.1"]


def test_pypi_releases_leave_out_yanked_ones_and_prereleases_unless_named(opened, registries):
    for version in ("1.10", "1.9", "2.0rc1", "1.11", "1.9.post1"):
        registries.wheel("thing", version, {"a.py": version})
    registries.yank("thing", "1.11")
    corpus, visit = opened(PYPI)
    assert corpus.releases(visit) == ["1.9", "1.9.post1", "1.10"]
    assert corpus.at("1.11").releases(visit) == ["1.9", "1.9.post1", "1.10", "1.11"]
    assert corpus.at("1.9.post1").releases(visit) == ["1.9", "1.9.post1"]
    reader = corpus.at("1.11").open(visit)
    assert reader.texts(r"a\.py") == {"a.py": "1.11"}
    assert corpus.open(Access(audit=visit.audit, evidence=visit.evidence).visit("main", Pin(reader.pin))).pin
    assert len(registries.downloads) == 1


def test_a_prerelease_is_the_newest_when_there_is_no_other(opened, registries):
    for version in ("0.3a1", "0.3rc1"):
        registries.wheel("thing", version, {})
    corpus, visit = opened(PYPI)
    assert corpus.open(visit).version == "0.3rc1"


def test_a_wheels_dependency_is_the_newest_release_in_its_range_by_that_day(opened, registries):
    requires = ["The_Core<3; extra == 'x'", "the-core>=1,<2", "extra; extra == 'x'", "far @ file:///far.zip"]
    registries.wheel("thing", "1.0", {}, requires=requires)
    for version, month in (("1.0", 1), ("1.1", 3), ("2.0", 1)):
        registries.wheel("extra", version, {}, date=f"2026-0{month}-01T00:00:00Z")
    corpus, visit = opened(PYPI, as_of=datetime.date(2026, 2, 1))
    assert corpus.open(visit).requirements() == {"the-core": "<2,>=1", "far": "@ file:///far.zip", "extra": ""}
    assert corpus.dependency("extra", "<2", visit).version == "1.0"
    with pytest.raises(Unavailable, match="does not come from the registry"):
        corpus.dependency("far", "@ file:///far.zip", visit)


def test_npm_releases_and_dependencies(opened, registries):
    for version in ("1.9.0", "2.0.0-rc.1", "1.10.0", "2.0.0"):
        registries.npm("thing", version, {}, dependencies={"a": "^1"}, optionalDependencies={"b": "npm:thing@^1.2"})
    corpus, visit = opened(NPM)
    assert corpus.releases(visit) == ["1.9.0", "1.10.0", "2.0.0"]
    assert corpus.at("1.10.0").releases(visit) == ["1.9.0", "1.10.0"]
    assert corpus.at("1.9.0").open(visit).requirements() == {"a": "^1", "b": "npm:thing@^1.2"}
    assert corpus.dependency("b", "npm:thing@^1.2", visit).version == "1.10.0"
    for elsewhere in ("owner/repo", "file:..", ".", "x.tgz"):
        with pytest.raises(Unavailable, match="does not come from the registry"):
            corpus.dependency("a", elsewhere, visit)


@pytest.mark.parametrize("scheme", ["", "file://"])
def test_a_repositorys_releases_are_its_tags_up_to_its_ref(opened, repository, scheme):
    commits = []
    for month, tag in enumerate(("lamp==0.9", "lamp==0.10", "lamp==1.0"), 1):
        commits.append(repository.commit({"a.txt": tag}, date=f"2026-0{month}-01T00:00:00Z"))
        identity = ["-c", "user.name=a", "-c", "user.email=a@example.org"]
        subprocess.run(["git", "-C", repository.path, *identity, "tag", "-am", tag, tag], check=True)
    keys = f'kind = "git"\nurl = "{scheme}{repository.path}"\n'
    corpus, visit = opened(keys)
    assert corpus.releases(visit) == ["lamp==0.9", "lamp==0.10", "lamp==1.0"]
    assert corpus.at("lamp==0.10").open(visit).pin == commits[1]
    for ref in ("lamp==0.10", commits[1]):
        assert opened(f'{keys}ref = "{ref}"')[0].releases(visit) == ["lamp==0.9", "lamp==0.10"]
    assert corpus.releases(opened(keys, as_of=datetime.date(2026, 1, 31))[1]) == ["lamp==0.9"]
