"""The fake's server, and what people do on it."""

import asyncio
import hmac
import json
import threading
import time
import uuid
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import httpx
import yaml
from aiohttp import web
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import rsa

from tests.fake_github import api, code  # noqa: F401 (it adds its routes)
from tests.fake_github.faults import Faults
from tests.fake_github.files import Files
from tests.fake_github.registration import Registration
from tests.fake_github.state import Installation, Repo, next_id, timestamp, user

MANIFEST = yaml.safe_load((Path(__file__).parents[2] / "app.yml").read_text(encoding="utf-8"))


@cache
def key_pair():
    key = rsa.generate_private_key(65537, 2048)
    pem = key.private_bytes(
        serialization.Encoding.PEM,
        serialization.PrivateFormat.TraditionalOpenSSL,
        serialization.NoEncryption(),
    )
    return pem.decode(), key.public_key()


@dataclass(frozen=True)
class Call:
    method: str
    path: str
    headers: dict
    query: dict
    at: float


class FakeGitHub:
    app_id = 4242
    slug = "ark-test"
    login = "ark-test[bot]"
    secret = "the-webhook-secret"
    user_token = "ghp_of_a_person"

    def __init__(self):
        self.private_key, self.public_key = key_pair()
        # Exactly what app.yml asks for, so a call that needs more fails here too.
        self.permissions = dict(MANIFEST["default_permissions"])
        self.events = list(MANIFEST["default_events"])
        self.hourly_quota = 5000
        self.headers = {}  # on every answer that is no refusal
        self.unknown_graphql_fields = []
        self.graphql_times_out_past = 100  # ids in one query
        self.graphql_fails_for = set()  # numbers of issues, whose fields come as null
        self.installations, self.repos, self.tokens, self.quota_headers = {}, {}, {}, {}
        self.workflow_tokens = {}  # with their permissions
        self.calls, self.deliveries = [], []
        self.faults, self.files = Faults(), Files()
        self.registration = Registration(self)
        self.webhook_url = None
        self._client = httpx.Client(trust_env=False, timeout=10)
        self._echoes = ThreadPoolExecutor(1)

    def __enter__(self):
        app = web.Application(middlewares=[self._observe], client_max_size=2**22)
        app[api.HUB] = self
        self.files.add_routes(app.router)
        self.registration.add_routes(app.router)
        app.add_routes(api.routes)
        self._runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.1)
        self._loop = asyncio.new_event_loop()
        self._loop.run_until_complete(self._runner.setup())
        self._loop.run_until_complete(web.TCPSite(self._runner, "127.0.0.1", 0).start())
        self.url = self.files.url = f"http://127.0.0.1:{self._runner.addresses[0][1]}"
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()
        return self

    def __exit__(self, *_):
        self.faults.clear()
        asyncio.run_coroutine_threadsafe(self._runner.cleanup(), self._loop).result()
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()
        self._echoes.shutdown(cancel_futures=True)
        self._client.close()

    @web.middleware
    async def _observe(self, request, handler):
        self.calls.append(
            Call(request.method, request.path, request.headers, dict(request.query), time.time())
        )
        try:
            await request.read()  # a held call must outlive its caller
        except ConnectionResetError:
            return web.Response(status=400)  # killed halfway through sending it
        fault = self.faults.for_request(request)
        try:
            response = await (fault.strike(request, handler) if fault else handler(request))
        except web.HTTPException as refusal:
            refusal.headers.update(self.quota_headers.pop(id(request), {}))
            raise
        for name, value in (self.headers | self.quota_headers.pop(id(request), {})).items():
            response.headers.setdefault(name, value)
        return response

    def settings(self):
        """The environment of an App that is registered here."""
        return {
            "ARK_APP_ID": str(self.app_id),
            "ARK_PRIVATE_KEY": self.private_key,
            "ARK_WEBHOOK_SECRET": self.secret,
            "ARK_GITHUB_API_URL": self.url,
        }

    def workflow_token(self, repo, permissions):
        """A job's GITHUB_TOKEN, with the `permissions` of its workflow's file."""
        token = f"ghs_{uuid.uuid4().hex}"
        self.tokens[token] = repo.installation_id
        granted = {name.replace("-", "_"): level for name, level in permissions.items()}
        self.workflow_tokens[token] = granted | {"metadata": "read"}
        return token

    def named(self, full_name):
        return next((repo for repo in self.repos.values() if repo.full_name == full_name), None)

    def calls_to(self, method, ending=""):
        return [c for c in self.calls if c.method == method and c.path.endswith(ending)]

    def writes(self):
        return [c for c in self.calls if c.method != "GET" and c.path.startswith("/repos")]

    def ark_comments(self, repo, number):
        return [c for c in repo.comments[number] if c["user"]["login"] == self.login]

    def ark_issues(self, repo):
        return [i for i in list(repo.issues.values()) if i["user"]["login"] == self.login]

    # Webhooks

    def sign(self, body):
        return "sha256=" + hmac.new(self.secret.encode(), body, "sha256").hexdigest()

    def deliver(self, event, payload, guid=None):
        """Returns the status that ARK answered, or 0 if it was not there."""
        body = json.dumps(payload).encode()
        delivery = {
            "id": next_id(),
            "guid": guid or str(uuid.uuid4()),
            "delivered_at": timestamp(),
            "event": event,
            "action": payload.get("action"),
            "request": {"payload": json.loads(body)},
        }
        headers = {
            "Content-Type": "application/json",
            "X-GitHub-Event": event,
            "X-GitHub-Delivery": delivery["guid"],
            "X-Hub-Signature-256": self.sign(body),
        }
        try:
            url = self.webhook_url or ""
            status = self._client.post(url, content=body, headers=headers).status_code
        except httpx.HTTPError:
            status = 0
        outcome = "OK" if 200 <= status < 300 else "failed to connect" if not status else "Error"
        self.deliveries.append(delivery | {"status_code": status, "status": outcome})
        return status

    def redeliver(self, delivery):
        return self.deliver(delivery["event"], delivery["request"]["payload"], delivery["guid"])

    def echo(self, event, payload):
        """An App is told of its own writes too."""
        self._echoes.submit(self.deliver, event, payload)

    def wait_for_echoes(self):
        self._echoes.submit(int).result()

    def payload(self, repo, action, number=None, *, sender="reporter", **more):
        issue = {"issue": repo.issues[number]} if number else {}
        context = {"repository": repo.json(), "installation": {"id": repo.installation_id}}
        return {"action": action, **issue, **context, "sender": user(sender), **more}

    # What people do. Each of these sends its webhook; the methods of Repo send none.

    def add_repository(self, full_name="acme/gateway", installation=1, **fields):
        """Grants access without a webhook. With `installation=None` the App has none."""
        if installation is not None:
            self.installations.setdefault(installation, Installation(installation))
        repo = Repo(full_name, installation, self.url, **fields)
        self.repos[repo.id] = repo
        return repo

    def installation_event(self, action, installation=1):
        granted = [r.json() for r in self.repos.values() if r.installation_id == installation]
        if action == "deleted":
            del self.installations[installation]
        elif action in ("suspend", "unsuspend"):
            self.installations[installation].suspended = action == "suspend"
        payload = {"action": action, "installation": {"id": installation}, "repositories": granted}
        self.deliver("installation", payload)

    def remove_repository(self, repo):
        payload = {"action": "removed", "installation": {"id": repo.installation_id}}
        repo.installation_id = None
        self.deliver("installation_repositories", payload | {"repositories_removed": [repo.json()]})

    def rename(self, repo, full_name, *, announce=True):
        repo.former_names.add(repo.full_name)
        repo.full_name = full_name
        if announce:
            self.deliver("repository", self.payload(repo, "renamed"))

    def change_repository(self, repo, action):
        """`action` is archived, unarchived, privatized or publicized."""
        if action.endswith("archived"):
            repo.archived = action == "archived"
        else:
            repo.private = action == "privatized"
        self.deliver("repository", self.payload(repo, action))

    def open_issue(self, repo, title, body="", *, author="reporter", **fields):
        number = repo.add_issue(title, body, author=author, **fields)
        self.deliver("issues", self.payload(repo, "opened", number, sender=author))
        return number

    def edit_issue(self, repo, number, **fields):
        repo.update(number, **fields)
        self.deliver("issues", self.payload(repo, "edited", number))

    def close_issue(self, repo, number, **how):
        repo.close(number, **how)
        self.deliver("issues", self.payload(repo, "closed", number, sender="maintainer"))

    def delete_issue(self, repo, number):
        payload = self.payload(repo, "deleted", number, sender="maintainer")
        repo.deleted.add(number)
        del repo.issues[number]
        self.deliver("issues", payload)

    def transfer_issue(self, repo, number, target):
        payload = self.payload(repo, "transferred", number, sender="maintainer")
        old = repo.issues.pop(number)
        moved = target.add_issue(old["title"], old["body"], labels=[])
        target.comments[moved], repo.comments[number] = repo.comments[number], []
        target.update(moved, comments=len(target.comments[moved]))
        repo.transferred[number] = (target, moved)
        changes = {"new_issue": target.issues[moved], "new_repository": target.json()}
        self.deliver("issues", payload | {"changes": changes})
        changes = {"old_issue": old, "old_repository": repo.json()}
        self.deliver("issues", self.payload(target, "opened", moved, changes=changes))
        return moved

    def merge_pull(self, repo, title, body=""):
        number = repo.add_pull(title, body)
        pull = {"number": number, "merged": True}
        self.deliver("pull_request", self.payload(repo, "closed", pull_request=pull))
        return number

    def delete_comment(self, repo, comment_id, *, sender="maintainer"):
        number, comment = repo.find_comment(comment_id)
        repo.delete_comment(comment_id)
        payload = self.payload(repo, "deleted", number, sender=sender, comment=comment)
        self.deliver("issue_comment", payload)

    def comment(self, repo, number, body, *, author="reporter"):
        comment = repo.add_comment(number, body, author=author)
        payload = self.payload(repo, "created", number, sender=author, comment=comment)
        self.deliver("issue_comment", payload)
        return comment
