"""Plays the part of GitHub's runner for action.yml: its conditions, its shell steps, and artifacts as folders."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import yaml

from vendorprobe import shipped

ACTION = yaml.safe_load((shipped.ROOT / "action.yml").read_text())


class Runner:
    def __init__(self, folder, workspace):
        self.folder, self.workspace = folder, workspace
        self.artifacts, self.jobs, self.log = folder / "artifacts", 0, ""

    def job(self, *, installs=False, fork=None, **inputs):
        """The exit code of the first step that fails. Unless it `installs`, the tests' own environment is used."""
        self.jobs += 1
        temp = self.folder / f"job-{self.jobs}"
        temp.mkdir(parents=True)
        self.summary = temp / "summary"
        self.context = {
            "runner.temp": str(temp),
            "github.token": os.environ.get("GITHUB_TOKEN", ""),
            "github.event.pull_request.head.repo.full_name": fork or "",
            "steps.python.outputs.python-path": sys.executable,
        }
        given = {name: self._expand(each["default"]) for name, each in ACTION["inputs"].items()}
        given |= {name.replace("_", "-"): value for name, value in inputs.items()}
        self.context |= {f"inputs.{name}": value for name, value in given.items()}
        variables = {
            "RUNNER_TEMP": str(temp),
            "GITHUB_ACTIONS": "true",
            "GITHUB_ACTION_PATH": str(shipped.ROOT),
            "GITHUB_EVENT_NAME": "pull_request_target" if fork else "schedule",
            "GITHUB_REPOSITORY": "acme/audit",
            "GITHUB_STEP_SUMMARY": str(self.summary),
            "GITHUB_WORKSPACE": str(self.workspace),
        }
        failure = 0
        for step in ACTION["runs"]["steps"]:
            if not self._is_due(step, failure):
                continue
            if step.get("id") == "install" and not installs:
                (temp / "vendorprobe").symlink_to(sys.prefix)
            elif "uses" in step:
                self._move_artifacts(step["uses"], {key: self._expand(str(v)) for key, v in step["with"].items()})
            elif code := self._shell(step, variables, temp / f"{step['id']}.output"):
                failure = failure or code
        return failure

    def _expand(self, text):
        def value(found):
            return next(filter(None, (self.context[name] for name in found[1].split(" || "))), "")

        return re.sub(r"\$\{\{ (.*?) \}\}", value, text)

    def _is_due(self, step, failure):
        """After a failure, only a step with a status condition runs."""
        conditions = step.get("if", "").removeprefix("${{ ").removesuffix(" }}").split(" && ")
        if failure and "!cancelled()" not in conditions:
            return False
        tests = [re.fullmatch(r"(\S+) ([!=])= '(.*)'", each) for each in conditions if each not in ("", "!cancelled()")]
        return all((self.context.get(test[1], "") == test[3]) == (test[2] == "=") for test in tests)

    def _move_artifacts(self, action, given):
        if action.startswith("actions/upload-artifact"):
            shutil.copytree(self.workspace / given["path"], self.artifacts / given["name"])
        elif action.startswith("actions/download-artifact"):
            for artifact in self.artifacts.glob(given["pattern"]):
                shutil.copytree(artifact, Path(given["path"]) / artifact.name)

    def _shell(self, step, variables, output):
        output.touch()
        own = {name: self._expand(value) for name, value in step["env"].items()}
        done = subprocess.run(
            ["bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", step["run"]],
            cwd=self.workspace,
            env={**os.environ, **variables, **own, "GITHUB_OUTPUT": str(output)},
            capture_output=True,
            text=True,
        )
        self.log += done.stdout + done.stderr
        outputs = (line.split("=", 1) for line in output.read_text().splitlines())
        self.context |= {f"steps.{step['id']}.outputs.{name}": value for name, value in outputs}
        return done.returncode
