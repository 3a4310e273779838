"""What is read from a package's own file: its members, what it depends on, and whether it is only a shell."""

import json

import pytest

from tests.support.documents import zipped
from tests.support.registries import tarball
from vendorprobe.corpora.interface import View
from vendorprobe.corpora.packages.bundle import Bundle
from vendorprobe.corpora.packages.node_package import NodePackage
from vendorprobe.corpora.packages.python_package import PythonPackage
from vendorprobe.errors import Unavailable


@pytest.fixture
def opened(tmp_path):
    def opened(kind, content, name="app"):
        file = tmp_path / f"file{len(list(tmp_path.iterdir()))}"
        file.write_bytes(content)
        return kind(file, name, "1.0")

    return opened


def sdist(files):
    return tarball({f"app-1.0/{path}": text for path, text in files.items()})


def wheel(files, *requires):
    return zipped({"app-1.0.dist-info/METADATA": "".join(f"Requires-Dist: {each}\n" for each in requires), **files})


def npm(files, *requires):
    manifest = json.dumps({"dependencies": dict.fromkeys(requires, "^1")})
    return tarball({f"package/{path}": text for path, text in {"package.json": manifest, **files}.items()})


def contents(reader):
    return {entry.path: content for entry, content in reader.read(reader.entries(), View())}


@pytest.mark.parametrize(
    ("files", "ranges"),
    [
        ({"PKG-INFO": "Requires-Dist: Hub>=2; extra == 'x'\nRequires-Dist: hub>=1\n"}, {"hub": ">=1"}),
        ({"app.egg-info/requires.txt": "hub>=1\n\n[fast]\nwire\n"}, {"hub": ">=1", "wire": ""}),
        ({"pyproject.toml": "[project]\ndependencies = ['hub>=1']"}, {"hub": ">=1"}),
        ({"pyproject.toml": "[project]\noptional-dependencies.fast = ['wire']"}, {"wire": ""}),
        ({"pyproject.toml": "[project]\nname = 'app'"}, {}),
    ],
)
def test_an_sdist_declares_its_dependencies_in_any_of_the_usual_places(opened, files, ranges):
    assert opened(PythonPackage, sdist(files)).requirements() == ranges


UNKNOWN = {
    "setup.py": (PythonPackage, sdist({"setup.py": "setup(install_requires=read())"})),
    "dynamic": (PythonPackage, sdist({"pyproject.toml": "[project]\ndynamic = ['dependencies']"})),
    "unparsable": (PythonPackage, wheel({"app/__init__.py": ""}, "app-core (>=1.0-x y)")),
    "package.json": (NodePackage, tarball({"package/package.json": "{"})),
}


@pytest.mark.parametrize(("kind", "content"), UNKNOWN.values(), ids=UNKNOWN)
def test_unknown_dependencies_are_not_none_and_may_hold_all_the_code(opened, kind, content):
    package = opened(kind, content)
    with pytest.raises(Unavailable):
        package.requirements()
    (doubt,) = package.elsewhere()
    assert "has no code, so it may be a shell" in doubt.advice


SHELLS = {
    "no code": (PythonPackage, "app", wheel({}, "a", "b", "c", "d"), "a, b, c and 1 more"),
    "a star import": (PythonPackage, "app", wheel({"app.py": "from the_hub import *"}, "the-hub", "six"), "the-hub"),
    "builds": (NodePackage, "app", npm({"a.js": "x" * 20_000}, "app-linux-x64", "sharp-linux-x64"), "app-linux-x64"),
    "its scope's core": (NodePackage, "@acme/cli", npm({"a.js": "run()"}, "@acme/core", "chalk"), "@acme/core"),
    "a plug-in": (NodePackage, "app-plugin", npm({"a.js": "run()"}, "app"), None),
    "code of its own": (PythonPackage, "app", wheel({"app.py": "x" * 20_000}, "app-core"), None),
}


@pytest.mark.parametrize(("kind", "name", "content", "homes"), SHELLS.values(), ids=SHELLS)
def test_a_shell_says_where_its_code_is(opened, kind, name, content, homes):
    said = [doubt.advice.partition(". Add")[0] for doubt in opened(kind, content, name).elsewhere()]
    assert said == ([f"{name} is a launcher or a shell: its code is in {homes}"] if homes else [])


def test_a_zipped_sdist_has_the_paths_of_a_tarred_one(opened):
    package = opened(PythonPackage, zipped({"app-1.0/": "", "app-1.0/app.py": "memory"}))
    assert contents(package) == contents(opened(PythonPackage, sdist({"app.py": "memory"}))) == {"app.py": b"memory"}


def test_an_sdist_that_is_a_dependency_keeps_a_folder_of_its_own(opened):
    app, core = opened(PythonPackage, wheel({}, "core")), opened(PythonPackage, sdist({"a.py": "memory"}), "core")
    bundle = Bundle(app, [core], [])
    assert contents(bundle)["core-1.0/a.py"] == b"memory"
    assert (bundle.notes, bundle.elsewhere()) == (("With core 1.0.",), ())


def test_an_archive_that_is_cut_short_is_not_a_smaller_package(opened):
    with pytest.raises(Unavailable, match="archive can't be read"):
        opened(NodePackage, npm({"a.js": "memory"})[:-30]).entries()
