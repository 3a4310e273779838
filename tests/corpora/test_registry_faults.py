"""What a registry or its client can get wrong, and the reason that a row then gives."""

import shutil

import pytest

from tests.support.project import verdict
from vendorprobe.corpora.packages.npm import NpmCorpus
from vendorprobe.corpora.programs import Reply
from vendorprobe.errors import Unavailable

ABSENT = 'probe = "count"\nterms = ["hebbian"]\nexpect = 0\n'
PYPI, NPM = 'kind = "pypi"\nname = "app"\n', 'kind = "npm"\nname = "app"\n'


@pytest.mark.parametrize(
    ("printed", "reason", "advice"),
    [
        ("fatal: write error: No space left on device", "error", "is full"),
        ("npm error code E429", "rate-limited", "Run again later"),
        ("fatal: unable to access 'https://a.test/': The requested URL returned error: 403", "blocked", "credentials"),
    ],
)
def test_a_clients_last_words_give_the_reason(printed, reason, advice):
    with pytest.raises(Unavailable, match=advice) as raised:
        Reply(False, "", printed).raise_for_host("a.test")
    assert raised.value.reason == reason


FAULTS = {
    "yanked": (lambda index: index.yank("app", "1.0"), "", "gone", "has been yanked"),
    "no such release": (lambda index: None, 'version = "2.0"', "gone", "has no release 2.0"),
    "not served": (lambda index: index.files.clear(), "", "gone", "lists a file that it does not serve"),
    "digest": (lambda index: index.projects["app"][0].update(hashes={"sha256": "0" * 64}), "", "error", "digest"),
    "out of range": (lambda index: index.wheel("hub", "1.0", {}), 'dependencies = "hub"', "gone", "within >=2"),
    "from a URL": (lambda index: None, 'dependencies = "wire"', "error", "does not come from the registry"),
}


@pytest.mark.slow
@pytest.mark.parametrize(("fault", "keys", "reason", "advice"), FAULTS.values(), ids=FAULTS)
def test_a_wheel_that_cannot_be_had_gives_no_zero(project, registries, fault, keys, reason, advice):
    registries.wheel("app", "1.0", {"app.py": "memory"}, requires=["hub>=2", "wire @ https://wire.test/wire.whl"])
    fault(registries)
    result = project.check(ABSENT, corpus=PYPI + keys)
    assert verdict(result) == ("inconclusive", reason, None) and advice in result.advice


@pytest.mark.slow
def test_an_npm_dependency_of_any_version_is_the_latest(project, registries):
    registries.npm("app", "1.0.0", {"a.js": "memory"}, dependencies={"hub": "*"})
    for version, text in (("1.0.0", "quiet"), ("2.0.0", "hebbian")):
        registries.npm("hub", version, {"a.js": text})
    assert verdict(project.check(ABSENT, corpus=NPM + 'dependencies = "hub"')) == ("fails", None, 1)


@pytest.mark.parametrize(
    ("name", "allowed"), [("hub", "file:../hub"), ("hub", "hub.tgz"), ("hub", "npm:../hub@1"), ("a b", "1")]
)
def test_an_npm_dependency_from_elsewhere_is_never_asked_of_the_registry(name, allowed):
    with pytest.raises(Unavailable, match="does not come from the registry"):
        NpmCorpus(kind="npm", name="app").dependency(name, allowed, None)


@pytest.mark.slow
def test_a_pinned_npm_release_needs_no_latest_and_must_stay_the_same_file(project, registries, tmp_path):
    registries.npm("app", "1.0.0", {"a.js": "memory"})
    registries.packuments["app"]["dist-tags"] = {}
    assert verdict(project.check(ABSENT, corpus=NPM + 'version = "1.0.0"')) == ("holds", None, 0)
    registries.npm("app", "1.0.0", {"a.js": "memory hebbian"})
    for cache in ("cache", "npm-cache"):
        shutil.rmtree(tmp_path / cache)
    done = project.call("verify", project.last_run)
    assert (done.returncode, "now serves a different file" in done.stdout) == (3, True)
