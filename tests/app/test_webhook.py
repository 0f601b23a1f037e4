import json
import socket
from urllib.parse import urlencode

import httpx

from tests.app.reports import STALE_LOCK


def post(github, body, **headers):
    signed = {
        "X-GitHub-Event": "issues",
        "X-GitHub-Delivery": "one",
        "X-Hub-Signature-256": github.sign(body),
    }
    sent = {name: value for name, value in (signed | headers).items() if value is not None}
    return httpx.post(github.webhook_url, content=body, headers=sent).status_code


def test_refusals(github, repo, ark):
    number = repo.add_issue(*STALE_LOCK, created_at="2020-01-01T00:00:00Z")
    payload = github.payload(repo, "opened", number)
    body = json.dumps(payload).encode()
    for signature in (None, "", "sha256=" + "0" * 64, "sha1=" + "0" * 40, "sha256=é".encode()):
        assert post(github, body, **{"X-Hub-Signature-256": signature}) == 401
    malformed = [
        b"",
        b"{",
        b"[]",
        b"\xff\xfe\xfd",
        b"[" * 100_000,
        json.dumps(payload | {"issue": None}).encode(),
        json.dumps(payload | {"issue": {"number": 2**70}}).encode(),
        json.dumps(payload | {"repository": {"id": 1, "full_name": "a/../../app"}}).encode(),
    ]
    assert [post(github, one) for one in malformed] == [400] * len(malformed)
    assert post(github, body, **{"X-GitHub-Event": None}) == 400

    with socket.create_connection(("127.0.0.1", httpx.URL(ark.url).port)) as connection:
        head = f"Content-Length: {2**30}\r\nX-Hub-Signature-256: {github.sign(b'')}"
        connection.sendall(f"POST /webhook HTTP/1.1\r\nHost: ark\r\n{head}\r\n\r\n".encode())
        assert b" 413 " in connection.recv(100)
    ark.settle()
    assert github.writes() == []

    assert post(github, urlencode({"payload": body}).encode()) == 202
    ark.settle()
    assert len(github.ark_comments(repo, number)) == 1


def test_half_a_surrogate_pair_is_no_reason_to_refuse(github, repo, ark_on_each_database):
    number = github.open_issue(repo, *(f"{text} \ud83d" for text in STALE_LOCK))
    github.comment(repo, number, "/ark confirm\n\udc00", author="maintainer")
    assert {delivery["status_code"] for delivery in github.deliveries} == {202}
    ark_on_each_database.settle()
    assert len(github.ark_comments(repo, number)) == 1
    assert '"confirmed"' in ark_on_each_database.command("export").stdout


def test_a_payload_near_githubs_limit_is_taken(github, repo, ark):
    number = repo.add_issue(*STALE_LOCK)
    payload = github.payload(repo, "opened", number, padding="x" * 24_000_000)
    assert github.deliver("issues", payload) == 202
    ark.settle()
    assert len(github.ark_comments(repo, number)) == 1


def test_every_example_payload_is_handled_or_ignored(github, repo, shared_data, ark):
    files = sorted((shared_data / "webhooks").glob("*/*.json"))
    assert files
    for installed in (False, True):
        for file in files:
            payload = json.loads(file.read_bytes())
            if installed:
                payload.setdefault("installation", {"id": 1})
            assert github.deliver(file.parent.name, payload) == 202, file
    ark.settle()
    assert ark.jobs("waiting", "set-aside") == []
    assert ark.logged("job failed") == []


def test_no_server_without_a_secret(new_ark):
    result = new_ark(settings={"ARK_WEBHOOK_SECRET": ""}).command("serve")
    assert result.returncode == 2
    assert "ARK_WEBHOOK_SECRET" in result.stderr
