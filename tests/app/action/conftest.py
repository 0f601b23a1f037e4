import itertools
import os
import shutil
import sqlite3
from contextlib import closing
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

from tests.ark_process import PATIENCE
from tests.forking import Forked, ark_main
from tests.workflow_runner import MAY_SAVE, workflow_environment

WORKFLOWS = "github-actions[bot]"


def ago(**length):
    return datetime.now(UTC) - timedelta(**length)


def posts(repo, number):
    return [one["body"] for one in repo.comments[number] if one["user"]["login"] == WORKFLOWS]


def digests(repo):
    return [one for one in repo.issues.values() if one["body"].startswith("<!-- ark:digest")]


def _hurried_action():
    from bot.action import running

    running.TIMING = replace(running.TIMING, write_gap=0, first_retry=0.01, post_settles=0.2)
    ark_main("action")


class Run:
    """`ark action` in a folder of its own."""

    def __init__(self, folder, env):
        self.folder, self.env = folder, env
        streams = {name: folder / name for name in ("stdout", "stderr")}
        self._process = Forked(_hurried_action, (), env=env, cwd=folder, **streams)

    def wait(self):
        try:
            self.code = self._process.wait(PATIENCE)
        finally:
            self._process.kill()
        files = (self.folder / name for name in ("stdout", "stderr", "summary.md"))
        self.stdout, self.stderr, self.summary = (
            file.read_text(encoding="utf-8") if file.exists() else "" for file in files
        )
        print(self.stdout, self.stderr, self.summary)  # shown if the test fails
        return self


class Action:
    """Runs with the variables that every step has. As on GitHub, only a sweep's cache is kept."""

    def __init__(self, github, repo, folder):
        self.github, self.repo, self.cache = github, repo, folder / "cached.db"
        self._folders = (folder / f"run-{n}" for n in itertools.count())

    def start(self, event, payload, *, permissions=None, files=None, **variables):
        folder = next(self._folders)
        folder.mkdir()
        if self.cache.exists():
            shutil.copy(self.cache, folder / "ark.db")
        for name, text in (files or {}).items():
            Path(folder, name).write_text(text)
        given = workflow_environment(self.github, self.repo, event, payload, folder, permissions)
        return Run(folder, {"PATH": os.environ["PATH"]} | given | variables)

    def run(self, event, payload, *, code=0, **how):
        run = self.start(event, payload, **how).wait()
        assert run.code == code
        if event in MAY_SAVE and (run.folder / "ark.db").exists():
            shutil.copy(run.folder / "ark.db", self.cache)
        return run

    def issue(self, number, action="opened", **how):
        return self.run("issues", self.github.payload(self.repo, action, number), **how)

    def open(self, report, **how):
        number = self.repo.add_issue(*report)
        self.issue(number, **how)
        return number

    def comment(self, number, body, author="reporter", **how):
        comment = self.repo.add_comment(number, body, author=author)
        payload = self.github.payload(self.repo, "created", number, sender=author, comment=comment)
        self.run("issue_comment", payload, **how)
        return payload

    def sweep(self, **how):
        return self.run("schedule", {"schedule": "23 */6 * * *"}, **how)

    def change_cache(self, statement):
        with closing(sqlite3.connect(self.cache)) as database, database:
            database.execute(statement)

    def lose_cache(self):
        self.cache.unlink()


@pytest.fixture
def action(github, repo, tmp_path):
    github.hourly_quota = 1000
    return Action(github, repo, tmp_path)


@pytest.fixture(params=["no cache", "old cache"])
def forgetful(request, action):
    if request.param == "old cache":
        action.sweep()
    return action
