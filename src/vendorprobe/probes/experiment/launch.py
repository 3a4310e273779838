"""Installs what an experiment needs and runs it, which gives its transcript."""

import importlib.util
import json
import shutil
import sys
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from vendorprobe.corpora.access import Visit
from vendorprobe.corpora.packages.bundle import Bundle
from vendorprobe.corpora.packages.node_package import NodePackage
from vendorprobe.corpora.packages.python_package import PythonPackage
from vendorprobe.errors import Unavailable, suggest
from vendorprobe.probes.experiment import environment, interpreters, isolation, mounts, node_environment, sandbox
from vendorprobe.probes.experiment.manifest import DRIVERS, SHIPPED, Manifest
from vendorprobe.probes.experiment.server import Server
from vendorprobe.probes.experiment.transcript import FORMAT, shown
from vendorprobe.probes.inquiry import OpenCorpus

if TYPE_CHECKING:
    from vendorprobe.probes.experiment.probe import ExperimentClaim


@dataclass(frozen=True)
class _Installation:
    """Where a server's programs are, and what they need to see."""

    # None for a file of the audit's.
    program: Path | None
    path: list[Path]
    shown: dict[Path, str]
    versions: dict[str, str]
    is_local: bool = False


def perform(claim: "ExperimentClaim", corpus: OpenCorpus) -> str:
    """The transcript, as JSON."""
    visit = corpus.visit
    package = corpus.reader.package if isinstance(corpus.reader, Bundle) else corpus.reader
    file = DRIVERS / f"{claim.driver}.py" if claim.driver in SHIPPED else (visit.audit.folder / claim.driver).absolute()
    try:
        claim.require_settings(manifest := Manifest.of(file))
    except ValueError as error:
        raise Unavailable("error", str(error)) from None
    walls = isolation.strongest(visit)
    job = sandbox.Job(
        python=Path(sys.executable),
        driver=file,
        scenario=claim.scenario,
        settings=manifest.settings | claim.own_settings(),
        variables=manifest.environment | {name: shown(value, None) for name, value in claim.variables().items()},
        shown={_in_audit(visit, name): f"./{name}" for name in claim.visible},
        time_limit=claim.time_limit,
    )
    python = interpreters.find(claim.python, sqlite_extensions=claim.sqlite_extensions)
    notes = [manifest.note] if manifest.note else []
    if claim.python or claim.sqlite_extensions:
        notes.append(f"It ran on Python {python.version.split()[0]}.")
    versions: dict[str, str] = {}
    if claim.server:
        libraries = _sdk()
        installation = _installation(visit, package, claim.server, python)
        job = replace(_with_server(job, visit, claim.server, installation, walls), libraries=libraries)
        versions = installation.versions
        notes += claim.server.notes()
        if installation.is_local:
            notes.append("A local command ran, and the record does not pin it.")
    elif manifest.package == "":
        job = replace(job, python=python.program)
    else:
        folder = _python_environment(visit, package, manifest, python)
        job = replace(job, python=folder / "bin" / "python", shown={**job.shown, folder: "<environment>"})
        versions = environment.versions(folder)
    steps = json.loads(sandbox.perform(visit, walls, job))
    notes += [*steps["notes"], *walls.notes()]
    heading = {"format": FORMAT, "notes": notes, "installed": versions, "edges": manifest.edges}
    return json.dumps({**heading, "calibration": steps["calibration"], "steps": steps["steps"]}, indent=1)


def _in_audit(visit: Visit, name: str) -> Path:
    """An audit may be a stranger's, so it can show an engine only its own files."""
    folder = visit.audit.folder.resolve()
    path = (folder / name).resolve()
    if not path.exists() or not path.is_relative_to(folder):
        raise Unavailable("error", f"`{name}` is not in the audit's folder. The engine can be shown only what is.")
    return path


def _sdk() -> list[Path]:
    """The SDK is ours and not the server's, which may need another release of it."""
    found = importlib.util.find_spec("mcp")
    if found is None or found.origin is None:
        raise Unavailable("error", "The `mcp` driver needs the MCP SDK. Install vendorprobe with its `mcp` extra.")
    return [Path(found.origin).parents[1]]


def _python_environment(visit: Visit, package: object, manifest: Manifest, python: interpreters.Interpreter) -> Path:
    if not isinstance(package, PythonPackage) or not package.is_wheel:
        raise Unavailable("error", 'An engine is installed from a `pypi` wheel. Or declare PACKAGE = "".')
    return environment.install(visit, package.file, manifest, python)


def _installation(visit: Visit, package: object, server: Server, python: interpreters.Interpreter) -> _Installation:
    name = server.command[0]
    if isinstance(package, PythonPackage):
        manifest = Manifest(EXTRAS=server.extras, REQUIREMENTS=server.requirements, BUILD=server.build)
        folder = _python_environment(visit, package, manifest, python)
        needs = {**mounts.of_program(folder / "bin" / "python"), folder: "<environment>"}
        return _Installation(_program(name, folder / "bin"), [folder / "bin"], needs, environment.versions(folder))
    if isinstance(package, NodePackage):
        node, folder = _on_path("node"), node_environment.install(visit, package)
        needs = {**mounts.of_program(node), folder: "<environment>"}
        programs = folder / "node_modules" / ".bin"
        return _Installation(
            _program(name, programs), [programs, node.parent], needs, node_environment.versions(folder)
        )
    if name.startswith("./"):
        return _Installation(None, [], {}, {}, is_local=True)
    program = python.program if name == "python" else _on_path(name)
    return _Installation(program, [program.parent], mounts.of_program(program), {}, is_local=True)


def _on_path(name: str) -> Path:
    found = shutil.which(name) if "/" not in name else None
    if found is None:
        raise Unavailable("error", f"`{name}` is not on the PATH. A file in the audit's folder begins with ./ here.")
    return Path(found).absolute()


def _with_server(
    job: sandbox.Job, visit: Visit, server: Server, installation: _Installation, walls: isolation.Isolation
) -> sandbox.Job:
    own = {word: _in_audit(visit, word) for word in server.command if word.startswith("./")}
    command = [str(own.get(word, word)) for word in server.command]
    if installation.program:
        command[0] = str(installation.program)
    settings = {
        "server": server.model_dump(mode="json"),
        "command": command,
        "path": [str(folder) for folder in installation.path],
        "temporary": mounts.TEMPORARY if walls.hides_files else (),
    }
    files = {path: word for word, path in own.items()}
    return replace(job, settings=settings, shown={**job.shown, **installation.shown, **files})


def _program(name: str, folder: Path) -> Path:
    """Never a namesake elsewhere on the machine, which would be measured in place of the pinned release."""
    offered = sorted(file.name for file in folder.glob("*"))
    if name not in offered:
        raise Unavailable("error", f"The package installs no program `{name}`. {suggest(name, offered)}")
    return folder / name
