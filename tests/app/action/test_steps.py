"""action.yml's own steps, with no package but those that it installs."""

import itertools
import sys
import tomllib
from importlib.metadata import distribution

import pytest
from packaging.requirements import Requirement

from bot.action import gate
from bot.config.timing import Timing
from bot.handlers.routes import IN_A_REPOSITORY
from tests.app.action.conftest import ago, posts
from tests.app.reports import STALE_LOCK
from tests.scripted_reviewer import ScriptedReviewer, picks
from tests.workflow_runner import PROJECT, WORKFLOW, Runner

LINES = (PROJECT / "bot/action/requirements.txt").read_text(encoding="utf-8").splitlines()
PINS = [Requirement(line) for line in LINES if not line.startswith("#")]


@pytest.fixture
def runner(github, repo, tmp_path):
    """Its Python sees no installed package, and its pip links this environment's into place."""
    linked = tmp_path / "linked"
    linked.mkdir()
    for installed in (distribution(pin.name) for pin in PINS):
        for name in {file.parts[0] for file in installed.files} - {"..", "__pycache__"}:
            (linked / name).symlink_to(installed.locate_file(name))
    python = tmp_path / "python"
    python.write_text(
        '#!/bin/sh\ncase "$*" in *uv==*) exit;; *"-m pip install"*)\n'
        f'  mkdir -p "$RUNNER_TEMP/ark" && exec cp -a "{linked}" "$RUNNER_TEMP/ark/packages"\n'
        f'esac\nexec "{sys.executable}" -S "$@"\n'
    )
    python.chmod(0o755)
    return Runner(github, repo, tmp_path, python)


def test_a_run_by_hand_fills_the_caches_and_an_issue_uses_them(github, repo, runner):
    old = repo.add_issue(*STALE_LOCK, author="another", at=ago(days=9))
    repo.close(old, at=ago(days=8))
    for planted in ("bot.py", "json.py", "typer.py"):
        (runner.checkout / planted).write_text("raise SystemExit('imported from the checkout')")
    (runner.checkout / ".env").write_text("ARK_WEIGHTS_PATH=missing.npz")
    by_hand = runner.run("workflow_dispatch", {"inputs": {"dry-run": "false"}})
    assert not by_hand.failed, by_hand.log
    assert "install" in by_hand.started
    assert "stale lock" in by_hand.artifacts[0]
    assert len(runner.cache) == 2

    number = repo.add_issue(STALE_LOCK[0] + ' "; touch x; $(touch x)', STALE_LOCK[1])
    with ScriptedReviewer(picks(("stale-lock", "stale lock file was left behind"))) as reviewer:
        inputs = {"reviewer-url": reviewer.url, "reviewer-model": "any", "reviewer-api-key": "k3y"}
        job = runner.run("issues", github.payload(repo, "opened", number), **inputs)
    assert not job.failed, job.log
    assert "install" not in job.started
    assert len(reviewer.requests) >= 1
    assert f"#{old}" in posts(repo, number)[0]
    assert "Diagnosis on" in job.summary
    assert len(list(runner.checkout.iterdir())) == 4


def test_an_event_with_nothing_to_do_installs_nothing(github, repo, runner):
    comment = repo.add_comment(number := repo.add_issue(*STALE_LOCK), "+1", author="stranger")
    payload = github.payload(repo, "created", number, sender="stranger", comment=comment)
    job = runner.run("issue_comment", payload)
    assert list(job.started) == ["python", "gate"]
    assert "Nothing to do" in job.summary


def test_the_gate_lets_through_what_the_handlers_would_speak_on(github, repo):
    numbers = (repo.add_issue("An issue"), repo.add_pull("A pull request"))
    actions = [("issues", one) for one in ("opened", "edited", "reopened", "closed", "labeled")]
    actions += [("issue_comment", one) for one in ("created", "edited", "deleted")]
    texts = ("Hello", "/ark help", "So:\r\n  /ARK", "see /ark", "/arkansas", None)
    people = ("reporter", "stranger", "helper[bot]")
    for number, (event, action), text, author in itertools.product(numbers, actions, texts, people):
        comment = repo.add_comment(number, text, author=author)
        payload = github.payload(repo, action, number, sender=author, comment=comment)
        job = IN_A_REPOSITORY.job_for(event, payload, Timing())
        speaks = bool(job and job.state == "waiting" and job.arguments.get("reach") != "index")
        assert gate.has_work(event, payload) == speaks, (event, action, text, author)


def test_the_pins_lie_within_the_projects_bounds():
    project = tomllib.loads((PROJECT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    bounds = {one.name: one.specifier for one in map(Requirement, project["dependencies"])}
    for pin in (pin for pin in PINS if pin.name in bounds):
        [exactly] = pin.specifier
        assert exactly.version in bounds[pin.name], pin


def test_the_workflow_asks_for_what_the_app_does(github):
    asked = {name.replace("-", "_"): level for name, level in WORKFLOW["permissions"].items()}
    assert asked | {"metadata": "read"} == github.permissions
