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


def npm(files, *requires, **more):
    manifest = json.dumps({"dependencies": dict.fromkeys(requires, "^1"), **more})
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


LARGE = {"app.py": "x" * 20_000}
SHELLS = {
    "no code": (PythonPackage, "app", wheel({}, "a", "b", "c", "d"), "a, b, c and 1 more"),
    "a star import": (PythonPackage, "app", wheel({"app.py": "from the_hub import *"}, "the-hub", "six"), "the-hub"),
    "builds": (NodePackage, "app", npm({"a.js": "x" * 20_000}, "app-linux-x64", "sharp-linux-x64"), "app-linux-x64"),
    "its scope's core": (NodePackage, "@acme/cli", npm({"a.js": "run()"}, "@acme/core", "chalk"), "@acme/core"),
    "a plug-in": (NodePackage, "app-plugin", npm({"a.js": "run()"}, "app"), None),
    "code of its own": (PythonPackage, "app", wheel({"app.py": "x" * 20_000}, "app-core"), None),
    "a front": (PythonPackage, "app", wheel(LARGE, "app-engine==1.0.0", "six==1.0"), "app-engine"),
    "an npm front": (NodePackage, "app", npm(LARGE, dependencies={"app-core": "1.0.0"}), "app-core"),
    "another version": (PythonPackage, "app", wheel(LARGE, "app-engine==2.0"), None),
    "an extra": (PythonPackage, "app", wheel(LARGE, "app-gui==1.0; extra == 'gui'"), None),
    "a peer": (NodePackage, "app", npm(LARGE, peerDependencies={"app-gui": "1.0.0"}), None),
}


@pytest.mark.parametrize(("kind", "name", "content", "homes"), SHELLS.values(), ids=SHELLS)
def test_a_shell_says_where_its_code_is(opened, kind, name, content, homes):
    said = [doubt.advice.partition(". Add")[0] for doubt in opened(kind, content, name).elsewhere()]
    assert said == ([f"{name} is a launcher or a shell: its code is in {homes}"] if homes else [])


def test_a_shell_is_a_bound_until_all_that_it_needs_is_read(opened):
    app = opened(PythonPackage, wheel({}, "app-core", "app-llm", "app-demo; extra == 'demo'"))
    core, llm = (opened(PythonPackage, wheel(LARGE), name) for name in ("App_Core", "app-llm"))
    (doubt,) = Bundle(app, [llm], []).elsewhere()
    assert "its code is in app-core. " in doubt.advice
    assert Bundle(app, [llm, core], []).elsewhere() == ()


FETCHES = "https.get(`${base}/app-${process.arch}`, reply => reply.pipe(fs.createWriteStream(file)))"


def on_install(command, files, **more):
    return NodePackage, npm(LARGE | files, scripts={"postinstall": command}, **more)


def test_one_build_is_enough_but_does_not_stand_for_a_launchers_other_parts(opened):
    parts = dict.fromkeys(("app-linux-x64", "app-freebsd-arm64", "app-core"), "1.0.0")
    app = opened(*on_install("node a.js", {"a.js": FETCHES}, optionalDependencies=parts))
    build, core = (opened(NodePackage, npm(LARGE), name) for name in ("app-linux-x64", "app-core"))
    assert "its code is in app-core. " in Bundle(app, [build], []).elsewhere()[0].advice
    assert "one build is enough" in Bundle(app, [core], []).elsewhere()[0].advice
    assert Bundle(app, [build, core], []).elsewhere() == ()


DOWNLOADERS = {
    "a script": on_install("node ./install", {"install.js": FETCHES}),
    "an import": on_install("node lib/a.js", {"lib/a.js": "import b from '../b.js'", "b.js": FETCHES}),
    "a shell script": on_install("sh get.sh", {"get.sh": 'curl -L "$BASE/app-$(uname -m)" -o app'}),
    "another script": (NodePackage, npm({"a.js": FETCHES}, scripts={"install": "npm run get", "get": "node a.js"})),
    "an address": on_install("getter", {}, binary={"url": "https://example.com/releases/download/app-{{arch}}"}),
    "a first run": (NodePackage, npm({"a.js": f"require('child_process'); {FETCHES}", "a.d.ts": "x" * 20_000})),
    "setup.py": (PythonPackage, sdist(LARGE | {"setup.py": "urlretrieve(base + platform.machine(), 'app')"})),
}
STUBS = {
    "only a setup.py": (PythonPackage, sdist({"setup.py": "def refuse(): ...", "README.md": "Use other."})),
    "an error": (PythonPackage, wheel({"app/__init__.py": "raise Exception('Renamed.')", "app/v": "1.0"}, "six")),
    "a notice": (NodePackage, npm({"index.js": "module.exports = {}", "README.md": "It has moved to other."})),
    "nothing": (NodePackage, npm({"index.js": ""})),
}
WHOLE = {
    "a greeting": on_install("node a.js", {"a.js": "console.log('Download our app for', process.arch)"}),
    "telemetry": on_install("node a.js", {"a.js": "fetch(url, {method: 'POST', body: process.arch})"}),
    "code that no script runs": on_install("node a.js", {"a.js": "chmod(file)", "b.js": FETCHES}),
    "a build of its own source": on_install("node a.js", {"a.js": FETCHES, "binding.gyp": "{}"}),
    "one function": (NodePackage, npm({"index.js": "module.exports = n => n % 2", "README.md": "Deprecated."})),
    "one constant": (PythonPackage, wheel({"app.py": "ANSWER = 42"})),
    "data": (NodePackage, npm({"words.json": "[1]", "README.md": "Deprecated."})),
}


@pytest.mark.parametrize(("kind", "content"), DOWNLOADERS.values(), ids=DOWNLOADERS)
def test_a_package_that_downloads_its_program_is_a_bound(opened, kind, content):
    (doubt,) = opened(kind, content).elsewhere()
    assert "downloads a program" in doubt.advice


@pytest.mark.parametrize(("kind", "content"), STUBS.values(), ids=STUBS)
def test_a_stub_is_a_bound(opened, kind, content):
    (doubt,) = opened(kind, content).elsewhere()
    assert "has next to no code" in doubt.advice


@pytest.mark.parametrize(("kind", "content"), WHOLE.values(), ids=WHOLE)
def test_a_harmless_script_or_a_small_size_leaves_no_doubt(opened, kind, content):
    assert opened(kind, content).elsewhere() == ()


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
