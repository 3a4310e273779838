"""Limits, hostile content, kills and a full disk, each through the real command under a cap on time and memory."""

import gzip
import io
import json
import random
import resource
import shlex
import subprocess
import tarfile
import time
import zipfile

import pypdf
import pytest

from tests.support.project import COMMAND
from tests.support.web import Reply, html, redirect, sitemap
from vendorprobe import limits, read_record
from vendorprobe.corpora.packages.node_package import NodePackage
from vendorprobe.errors import Unavailable

ZERO = 'probe = "count"\nterms = ["hebbian"]\nexpect = 0\n'
PYPI, NPM = 'kind = "pypi"\nname = "thing"\n', 'kind = "npm"\nname = "thing"\n'


def capped(project, *args):
    def cap():
        resource.setrlimit(resource.RLIMIT_DATA, (1024 * limits.MIB,) * 2)
        resource.setrlimit(resource.RLIMIT_CPU, (60, 60))

    return project.cli(*args, preexec_fn=cap)


def row(project, corpus):
    project.claim(ZERO, corpus)
    return json.loads(capped(project, "run", "--json").stdout)["results"][0]


def member(name, size=0, kind=tarfile.REGTYPE, target=""):
    info = tarfile.TarInfo(name)
    info.size, info.type, info.linkname = size, kind, target
    return info.tobuf(tarfile.GNU_FORMAT)


def serve_tarball(registries, *parts):
    """Each part is its own gzip member, so that a huge expansion costs nothing to make."""
    manifest = b'{"name": "thing", "version": "1.0.0", "description": "memory"}'
    head = member("package/package.json", len(manifest)) + manifest.ljust(512, b"\0")
    registries.npm("thing", "1.0.0", {}, body=gzip.compress(head) + b"".join(parts) + gzip.compress(bytes(1024)))


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ("#" * limits.AUDIT_BYTES, "larger than 8 MiB"),
        (f'probe = "count"\nterms = ["{"a" * 501}"]', "at most 500"),
        (f'probe = "quote"\ntext = "{"a" * 5001}"', "at most 5000"),
        ("note = " + "[" * 50_000 + "]" * 50_000, "nests"),
        ('probe = "count"\nterms = ["a"]\nexpect = ' + "9" * 5000, "not valid TOML"),
    ],
    ids=["size", "term", "quote", "nesting", "number"],
)
def test_an_audit_past_a_limit_is_refused(project, keys, cause):
    project.claim(keys)
    done = capped(project, "run")
    assert (done.returncode, cause in done.stderr, "Traceback" in done.stderr) == (2, True, False)


def test_an_audit_of_too_many_files_is_refused(project):
    project.write({f"parts/{number}.toml": "" for number in range(limits.AUDIT_FILES)})
    project.audit('include = ["parts/*.toml"]')
    assert "more than 2,000 files" in capped(project, "run").stderr


def long_pdf():
    writer, stream = pypdf.PdfWriter(), io.BytesIO()
    for _ in range(limits.PDF_PAGES + 1):
        writer.add_blank_page(10, 10)
    writer.write(stream)
    return stream.getvalue()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("reply", "reason"),
    [
        (lambda request: redirect(f"{request.path}x"), "error"),
        (lambda _: html("<div>" * 20_000 + "memory"), "too-large"),
        (lambda _: Reply(long_pdf(), type="application/pdf"), "too-large"),
        (lambda _: Reply(gzip.compress(bytes(limits.MIB)) * 4096, headers={"Content-Encoding": "gzip"}), "too-large"),
    ],
    ids=["redirects", "nesting", "pdf", "expansion"],
)
def test_a_page_past_a_limit_is_inconclusive(project, web, reply, reason):
    web.pages["/docs/page"] = reply
    web.pages |= {"/docs/page" + "x" * hops: reply for hops in range(1, 50)}
    result = row(project, web.page())
    assert (result["outcome"], result["reason"]) == ("inconclusive", reason)


@pytest.mark.slow
def test_endless_sitemaps_end_at_the_limit(project, web):
    web.pages["/sitemap.xml"] = sitemap([f"{web.url}/pages.xml", f"{web.url}/0.xml"], "sitemap")
    web.pages |= {"/pages.xml": sitemap([f"{web.url}/a"]), "/a": html("memory")}
    web.pages |= {f"/{n}.xml": sitemap([f"{web.url}/{n + 1}.xml"], "sitemap") for n in range(2 * limits.SITE_LISTINGS)}
    assert row(project, web.site())["reason"] == "too-large"
    assert len(web.requests) < limits.SITE_LISTINGS + 10


def test_source_past_the_limit_is_not_parsed(project):
    project.write({"docs/a.py": "memory = 1\n", "docs/big.py": "f()\n" * (limits.PARSED_BYTES // 3)})
    project.claim('probe = "structure"\nlanguage = "python"\npattern = "f()"\nexpect = 0')
    assert json.loads(capped(project, "run", "--json").stdout)["results"][0]["outcome"] == "inconclusive"


def test_a_document_past_the_limit_is_not_read(project):
    project.write({"docs/a.txt": "memory"})
    with (project.root / "docs" / "huge.txt").open("w") as file:
        file.truncate(8192 * limits.MIB)
    assert row(project, 'kind = "folder"\npath = "docs"')["reason"] == "too-large"


@pytest.mark.slow
def test_a_document_that_is_all_hits_is_counted(project):
    project.write({"docs/a.txt": "memory " + "hebbian " * 2_000_000})
    assert row(project, 'kind = "folder"\npath = "docs"')["value"] == 2_000_000


def test_archive_members_with_dots_or_links_stay_data(project, registries, tmp_path):
    (tmp_path / "secret").write_text("hebbian")
    escape = member(f"package/{'../' * 12}{tmp_path}/escaped", 7) + b"hebbian".ljust(512, b"\0")
    links = [
        member(f"package/{kind}", 0, kind, str(tmp_path / "secret")) for kind in (tarfile.SYMTYPE, tarfile.LNKTYPE)
    ]
    serve_tarball(registries, gzip.compress(escape + b"".join(links)))
    result = row(project, NPM)
    assert (result["value"], result["coverage"]["symlinks"]) == (1, 2)
    assert not (tmp_path / "escaped").exists()


@pytest.mark.slow
def test_a_tarball_that_expands_past_the_limit_is_refused(project, registries):
    size, block = limits.ARCHIVE_BYTES + limits.MIB, gzip.compress(bytes(limits.MIB))
    serve_tarball(registries, gzip.compress(member("package/bomb", size)), block * (size // limits.MIB))
    # A recent npm refuses it before we can.
    assert row(project, NPM)["reason"] in ("too-large", "error")


@pytest.mark.parametrize("kind", [tarfile.REGTYPE, tarfile.XHDTYPE], ids=["member", "extended header"])
def test_a_tarball_is_refused_on_what_it_declares_before_it_is_unpacked(tmp_path, kind):
    (tmp_path / "bomb").write_bytes(gzip.compress(member("package/bomb", limits.ARCHIVE_BYTES + 1, kind)))
    with pytest.raises(Unavailable) as caught:
        NodePackage(tmp_path / "bomb", "bomb", "1.0.0").entries()
    assert caught.value.reason == "too-large"


@pytest.mark.parametrize("shape", [pytest.param("members", marks=pytest.mark.slow), "member size"])
def test_a_wheel_past_a_limit_is_refused(project, registries, shape):
    registries.wheel("thing", "1.0", {"a.py": "memory"})
    (path,) = registries.files
    buffer = io.BytesIO(registries.files[path])
    with zipfile.ZipFile(buffer, "a", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        if shape == "members":
            for number in range(limits.ARCHIVE_MEMBERS):
                archive.writestr(str(number), "", zipfile.ZIP_STORED)
        else:
            archive.writestr("bomb.txt", bytes(limits.DOCUMENT_BYTES + 1))
    registries.files[path] = buffer.getvalue()
    assert row(project, PYPI)["reason"] == "too-large"


def contents(folder):
    return {file: file.read_bytes() for file in folder.rglob("*") if file.is_file()}


@pytest.mark.slow
def test_runs_killed_at_random_moments_harm_no_record_and_no_later_run(project, repository):
    repository.commit({f"{number}.txt": f"memory {number} " * 200 for number in range(300)})
    project.claim(ZERO, repository.remote)
    started = time.monotonic()
    project.cli("run")
    lifetime, first, chance = time.monotonic() - started, project.last_run, random.Random(8)
    before = contents(first)
    for number in range(15):
        repository.commit({f"new-{number}.txt": "hebbian"})
        process = subprocess.Popen([*COMMAND, "run"], cwd=project.root, stdout=subprocess.DEVNULL)
        time.sleep(chance.uniform(0.4, 1.1) * lifetime)
        process.kill()
        process.wait()
    assert json.loads(project.cli("run", "--json").stdout)["results"][0]["value"] == 15
    assert contents(first) == before
    assert all(read_record(run).results[0].exact and (run / "report.md").exists() for run in project.reports.iterdir())


@pytest.mark.slow
@pytest.mark.parametrize("free_blocks", [0, 1, 12])
def test_a_full_disk_harms_no_record_and_no_later_run(project, repository, free_blocks):
    if subprocess.run("unshare -rm mount -t tmpfs none /mnt", shell=True, capture_output=True).returncode:
        pytest.skip("needs a mount namespace, to make a small disk")
    repository.commit({"a.txt": "memory"})
    project.claim(ZERO, repository.remote)
    run = f"VENDORPROBE_CACHE=disk/cache {shlex.join(COMMAND)} run --out disk/reports"
    script = f"""
        mkdir disk; mount -t tmpfs -o size=1m none disk
        {run}; cp -r disk/reports before
        git -C {repository.path} -c user.name=T -c user.email=t@example.com commit -qm More --allow-empty
        cat /dev/zero > disk/filler; truncate -s -{free_blocks * 4096} disk/filler
        {run}; rm disk/filler
        {run}; cp -r disk/reports after
    """
    done = subprocess.run(["unshare", "-rm", "sh", "-c", script], cwd=project.root, capture_output=True, text=True)
    assert "Traceback" not in done.stderr
    (first,), runs = (project.root / "before").iterdir(), sorted((project.root / "after").iterdir())
    assert (runs[0] / "run.json").read_bytes() == (first / "run.json").read_bytes()
    outcomes = [read_record(each).results[0].outcome for each in runs]
    assert outcomes in (["holds", "holds"], ["holds", "inconclusive", "holds"], ["holds"] * 3)
