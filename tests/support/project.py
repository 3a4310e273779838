"""An audit in a temporary folder, run through the library or the real command."""

import contextlib
import gc
import os
import subprocess
import sys
from pathlib import Path
from textwrap import dedent

from typer.testing import CliRunner

import vendorprobe
from vendorprobe.cli import build

COMMAND = [sys.executable, "-m", "vendorprobe"]
FOLDER = 'kind = "folder"\npath = "docs"'


def write_files(root, files):
    for name, content in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return root


class Project:
    def __init__(self, root: Path):
        self.root = root
        self.reports = root / "reports"
        root.mkdir(parents=True, exist_ok=True)

    def write(self, files):
        return write_files(self.root, files)

    def audit(self, text):
        self.write({"audit.toml": 'title = "Test"\n' + dedent(text)})

    def run(self, text=None, **options):
        if text is not None:
            self.audit(text)
        return vendorprobe.run_audit(vendorprobe.load_audit(self.root), self.reports, **options)

    def claim(self, keys, corpus=FOLDER, control="memory"):
        """An audit of one claim, `it`, on one corpus, `main`."""
        present = f'[controls.known]\ncorpus = "main"\npresent = "{control}"\n' if control else ""
        self.audit(
            f'[corpora.main]\n{dedent(corpus)}\n{present}[claims.it]\nsays = "So."\ncorpus = "main"\n{dedent(keys)}'
        )

    def check(self, keys, files=None, corpus=FOLDER, control="memory", **options):
        """The one row of such an audit. `files` go into the default corpus, beside one that passes its control."""
        if files is not None:
            write_files(self.root / "docs", {"control.txt": "memory\n", **files})
        self.claim(keys, corpus, control)
        (result,) = self.run(**options).results
        return result

    def cli(self, *args, crashes=False, **options):
        options = {"cwd": self.root, "capture_output": True, "text": True, "timeout": 120, **options}
        if "preexec_fn" in options:
            # A limit on the process would hit coverage's own file too.
            inherited = options.get("env") or os.environ
            options["env"] = {name: value for name, value in inherited.items() if not name.startswith("COVERAGE_")}
        done = subprocess.run([*COMMAND, *map(str, args)], **options)
        assert ("Traceback" in str(done.stderr)) == crashes, done.stderr
        return done

    def call(self, *args):
        """As `cli`, but in this process, which is many times quicker."""
        args, threshold = list(map(str, args)), gc.get_threshold()
        try:
            with contextlib.chdir(self.root):
                done = CliRunner().invoke(build(args[0]), args, catch_exceptions=False)
        except vendorprobe.VendorprobeError as error:
            return subprocess.CompletedProcess(args, 2, "", str(error))
        finally:
            gc.set_threshold(*threshold)
        return subprocess.CompletedProcess(args, done.exit_code, done.stdout, done.stderr)

    @property
    def last_run(self):
        return max(path for path in self.reports.iterdir() if not path.name.startswith("."))


def verdict(result):
    return result.outcome, result.reason, result.value
