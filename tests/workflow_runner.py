"""A stand-in for GitHub's runner: it takes the steps of action.yml as they are written.

Shell steps run in bash. The steps that use GitHub's own actions are imitated.
"""

import json
import os
import re
import shutil
import subprocess
import tempfile
import time
from dataclasses import dataclass, field
from pathlib import Path

import yaml

PROJECT = Path(__file__).parents[1]
ACTION = yaml.safe_load((PROJECT / "action.yml").read_text(encoding="utf-8"))
WORKFLOW = yaml.safe_load((PROJECT / "examples" / "ark.yml").read_text(encoding="utf-8"))
MAY_SAVE = ("schedule", "workflow_dispatch")


def workflow_environment(github, repo, event, payload, folder, permissions=None):
    """What a step is given. Unlike a webhook's, the payload names no installation."""
    file = Path(folder, "event.json")
    file.write_text(json.dumps({k: v for k, v in payload.items() if k != "installation"}))
    return {
        "GITHUB_EVENT_NAME": event,
        "GITHUB_EVENT_PATH": str(file),
        "GITHUB_REPOSITORY": repo.full_name,
        "GITHUB_API_URL": github.url,
        "GITHUB_TOKEN": github.workflow_token(repo, permissions or WORKFLOW["permissions"]),
        "GITHUB_STEP_SUMMARY": str(Path(folder, "summary.md")),
    }


@dataclass
class Job:
    failed: bool = False
    log: str = ""
    summary: str = ""
    artifacts: list = field(default_factory=list)  # their texts
    started: dict = field(default_factory=dict)  # by the ids of the steps that ran
    seconds: dict = field(default_factory=dict)


class Runner:
    def __init__(self, github, repo, folder, python):
        self.github, self.repo, self.folder, self.python = github, repo, Path(folder), python
        self.cache = {}  # each key's archive, oldest first
        self.checkout = self.folder / "checkout"
        self.checkout.mkdir()
        self.action_path = PROJECT
        self._runs = 0

    def run(self, event, payload, **inputs):
        self._runs += 1
        temp = self.folder / "temp"
        shutil.rmtree(temp, ignore_errors=True)
        temp.mkdir()
        env = workflow_environment(self.github, self.repo, event, payload, temp)
        defaults = {name: one["default"] for name, one in ACTION["inputs"].items()}
        context = {f"inputs.{name}": value for name, value in (defaults | inputs).items()} | {
            "github.token": env.pop("GITHUB_TOKEN"),
            "github.run_id": str(self._runs),
            "github.run_attempt": "1",
            "runner.temp": str(temp),
            "runner.os": "Linux",
            "runner.arch": "X64",
        }
        env |= {"RUNNER_TEMP": str(temp), "GITHUB_ACTION_PATH": str(self.action_path)}
        job = Job()
        for step in ACTION["runs"]["steps"]:
            if _holds(step.get("if", ""), context, job.failed):
                name = step.get("id") or step["uses"]
                job.started[name] = time.time()
                outputs = self._take(step, context, env, job)
                job.seconds[name] = time.time() - job.started[name]
                context |= {f"steps.{name}.outputs.{key}": value for key, value in outputs.items()}
        summary = Path(env["GITHUB_STEP_SUMMARY"])
        job.summary = summary.read_text(encoding="utf-8") if summary.exists() else ""
        return job

    def _take(self, step, context, env, job):
        given = step.get("with", {}) | step.get("env", {})
        given = {name: _filled(str(value), context) for name, value in given.items()}
        if "run" in step:
            assert "${{" not in step["run"]
            return self._shell(step["run"], env | given, job)
        match step["uses"].partition("@")[0]:
            case "actions/setup-python":
                return {"python-path": str(self.python)}
            case "actions/cache/restore":
                prefix = given.get("restore-keys", given["key"])
                if found := [key for key in self.cache if key.startswith(prefix)]:
                    Path(given["path"]).parent.mkdir(exist_ok=True)
                    _tar("-xf", self.cache[found[-1]], Path(given["path"]))
                    return {"cache-hit": str(found[-1] == given["key"]).lower()}
            case "actions/cache/save":
                assert env["GITHUB_EVENT_NAME"] in MAY_SAVE
                self.save(given["key"], Path(given["path"]))
            case "actions/upload-artifact":
                job.artifacts.append(Path(given["path"]).read_text(encoding="utf-8"))
            case unknown:
                raise AssertionError(unknown)
        return {}

    def save(self, key, path):
        assert key not in self.cache
        self.cache[key] = self.folder / f"{key}.tar"
        _tar("-cf", self.cache[key], path)

    def _shell(self, script, env, job):
        inherited = {
            name: value
            for name, value in os.environ.items()
            if not name.startswith(("ARK_", "GITHUB_", "PYTHON"))
        }
        with tempfile.NamedTemporaryFile("r") as output:
            done = subprocess.run(
                ["bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", script],
                env=inherited | env | {"GITHUB_OUTPUT": output.name},
                cwd=self.checkout,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                text=True,
            )
            job.log += done.stdout
            job.failed |= done.returncode != 0
            return dict(line.split("=", 1) for line in output.read().splitlines())


def _tar(how, archive, path):
    subprocess.run(["tar", how, archive, "-C", path.parent, path.name], check=True)


def _filled(text, context):
    return re.sub(r"\$\{\{ (\S+) \}\}", lambda found: context[found[1]], text)


def _holds(condition, context, failed):
    """Only the forms that action.yml uses."""
    terms = condition.removeprefix("${{ ").removesuffix(" }}").split(" && ") if condition else []
    if failed and "!cancelled()" not in terms:
        return False
    comparisons = (term.split() for term in terms if term != "!cancelled()")
    return all(
        (context.get(name, "") == value.strip("'")) == {"==": True, "!=": False}[operator]
        for name, operator, value in comparisons
    )
