import subprocess
import sys
from pathlib import Path
from unittest.mock import Mock

import pytest
import yaml

from bot.analysis.examination import Examiner
from bot.config.settings import Settings
from bot.config.timing import Timing
from bot.handlers.routes import IN_A_REPOSITORY, WEBHOOKS
from bot.jobs.access import Access
from bot.store.store import Store

MANIFEST = yaml.safe_load((Path(__file__).parents[3] / "app.yml").read_text(encoding="utf-8"))
SENT_TO_EVERY_APP = {"installation", "installation_repositories"}
PERMISSION_FOR = {
    "issues": "issues",
    "issue_comment": "issues",
    "pull_request": "pull_requests",
    "repository": "metadata",
}


def test_the_manifest_subscribes_to_exactly_the_events_that_ark_handles():
    assert set(MANIFEST["default_events"]) == WEBHOOKS.event_names - SENT_TO_EVERY_APP


def test_the_manifest_can_receive_its_events_and_writes_only_issues():
    permissions = MANIFEST["default_permissions"]
    assert {PERMISSION_FOR[event] for event in MANIFEST["default_events"]} <= set(permissions)
    assert [name for name, access in permissions.items() if access != "read"] == ["issues"]


@pytest.mark.parametrize(
    ("action", "author", "body", "kind", "reach"),
    [
        ("created", "reporter", "More detail.", "issue", "speak"),
        ("edited", "reporter", "More detail.", "issue", "speak"),
        ("deleted", "reporter", "More detail.", "issue", "refresh"),
        ("created", "bystander", "Same here.", "nothing", None),
        ("created", "bystander", "See /ark diagnose", "nothing", None),
        ("created", "bystander", "Hm.\n/Ark diagnose", "command", None),
        ("edited", "bystander", "/ark dismiss", "issue", "refresh"),
        ("created", "other[bot]", "/ark diagnose", "nothing", None),
        ("created", "ark-test[bot]", "<!-- ark:diagnosis -->\nHello", "tidy", None),
    ],
)
def test_what_a_comment_asks_for(github, action, author, body, kind, reach):
    repo = github.add_repository()
    number = repo.add_issue("Private title", "Private body")
    comment = repo.add_comment(number, body, author=author)
    payload = github.payload(repo, action, number, sender=author, comment=comment)
    job = WEBHOOKS.job_for("issue_comment", payload, Timing())
    assert (job.kind, job.arguments.get("reach")) == (kind, reach)
    assert "Private" not in repr(job)
    assert body not in repr(job)


def test_the_work_in_a_repository_needs_no_app():
    services = {kind: Mock() for kind in (Settings, Timing, Store, Examiner, Access)}
    assert {"issue", "command", "digest", "history"} <= set(IN_A_REPOSITORY.job_handlers(services))


def test_the_handlers_load_neither_the_queue_nor_the_web_server():
    program = "import sys, bot.handlers.routes; print({'dbos', 'aiohttp'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "set()"
