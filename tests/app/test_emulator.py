"""The main flow against a GitHub that others wrote: Vercel's `emulate`."""

import gzip
import json
import os
import shutil
import socket
import subprocess
from contextlib import ExitStack, closing

import httpx
import pytest

from tests.app.reports import BARE, HARMLESS, STALE_LOCK, TELLING_LOG
from tests.ark_process import ArkProcess, eventually
from tests.fake_github.hub import MANIFEST

ISSUES = "/repos/alice/demo/issues"


@pytest.fixture
def emulator_command():
    entry, node = os.environ.get("TEST_EMULATOR"), shutil.which(os.environ.get("TEST_NODE", "node"))
    if not (entry and node):
        pytest.skip("needs TEST_EMULATOR and Node 24 (see .ci/install-emulator)")
    version = subprocess.check_output([node, "--version"], text=True).strip()
    if int(version.removeprefix("v").partition(".")[0]) < 24:
        pytest.skip(f"needs Node 24 in TEST_NODE, not {version} (see .ci/install-emulator)")
    return [node, entry, "start", "--service", "github", "--host", "127.0.0.1"]


def seed(github, webhook_url):
    app = {
        "app_id": github.app_id,
        "slug": github.slug,
        "name": "ARK",
        "private_key": github.private_key,
        "permissions": MANIFEST["default_permissions"],
        "events": MANIFEST["default_events"],
        "webhook_url": webhook_url,
        "webhook_secret": github.secret,
        "installations": [
            {"installation_id": 100, "account": "alice", "repository_selection": "all"}
        ],
    }
    return {
        "tokens": {"alice_token": {"login": "alice", "scopes": ["repo"]}},
        "github": {
            "users": [{"login": "alice"}],
            "repos": [{"owner": "alice", "name": "demo"}],
            "apps": [app],
        },
    }


def free_ports(count):
    with ExitStack() as stack:
        servers = [socket.create_server(("127.0.0.1", 0)) for _ in range(count)]
        return [stack.enter_context(server).getsockname()[1] for server in servers]


def answers(client):
    try:
        return client.get("/meta").is_success
    except httpx.TransportError:
        return False


@pytest.fixture
def emulated(emulator_command, github, tmp_path):
    """ARK, and the emulator as its user alice. The fake only lends a key and serves files."""
    port, ark_port = free_ports(2)
    url, seed_file = f"http://127.0.0.1:{port}", tmp_path / "seed.json"
    seed_file.write_text(json.dumps(seed(github, f"http://127.0.0.1:{ark_port}/webhook")))
    settings = github.settings() | {
        "ARK_GITHUB_API_URL": url,
        "ARK_PORT": str(ark_port),
        "ARK_DOWNLOAD_HOSTS": github.url.removeprefix("http://"),
    }
    command = [*emulator_command, "--port", str(port), "--base-url", url, "--seed", seed_file]
    token = {"Authorization": "Bearer alice_token"}
    with ExitStack() as stack:
        emulator = stack.enter_context(subprocess.Popen(command, stdin=subprocess.DEVNULL))
        stack.callback(emulator.kill)
        alice = httpx.Client(base_url=url, headers=token, trust_env=False, timeout=30)
        stack.callback(alice.close)
        eventually(lambda: emulator.poll() is not None or answers(alice))
        assert emulator.poll() is None, "the emulator did not start"
        ark = stack.enter_context(closing(ArkProcess(settings, tmp_path)))
        ark.start().settle()
        yield ark, alice
        print(ark.log()[-20_000:])  # shown if the test fails


def test_issue_attachment_comment_edit_and_command(emulated, github):
    ark, alice = emulated

    def send(method, path, **fields):
        return alice.request(method, f"{ISSUES}{path}", json=fields).raise_for_status().json()

    def comments(number):
        listed = alice.get(f"{ISSUES}/{number}/comments").raise_for_status().json()
        return {c["id"]: c["body"].lower() for c in listed if c["user"]["login"] == github.login}

    def only_comment(number, saying):
        eventually(lambda: any(saying in body for body in comments(number).values()))
        ark.settle()
        [(comment_id, body)] = comments(number).items()
        return comment_id, body

    def labels(number):
        return [label["name"] for label in alice.get(f"{ISSUES}/{number}").json()["labels"]]

    link = github.files.attach("bot.log.gz", gzip.compress(TELLING_LOG))
    number = send("POST", "", title=BARE[0], body=f"Log: [bot.log.gz]({link})")["number"]
    first_id, body = only_comment(number, "poison message")
    assert "bot.log" in body
    assert labels(number) == ["hazard: retry-storm"]

    send("PATCH", f"/{number}", title=STALE_LOCK[0], body=STALE_LOCK[1])
    second_id, body = only_comment(number, "stale lock")
    assert second_id == first_id
    assert "poison" not in body
    assert labels(number) == ["hazard: state-lifecycle"]

    delivered = len(ark.logged("delivery"))
    harmless = send("POST", "", title=HARMLESS[0], body=HARMLESS[1])["number"]
    eventually(lambda: len(ark.logged("delivery")) > delivered)
    ark.settle()
    assert comments(harmless) == {}
    send("POST", f"/{harmless}/comments", body="/ark diagnose")
    only_comment(harmless, "no known hazard")

    assert {entry["outcome"] for entry in ark.logged("delivery")} <= {"queued", "ignored"}
    assert ark.jobs("set-aside") == []
    assert not any("Authorization" in call.headers for call in github.calls)
    assert ark.stop() == 0
