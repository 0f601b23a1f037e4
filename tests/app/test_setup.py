import html
import json
import re
import stat
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import httpx
import pytest
from yarl import URL

from bot.config.credentials import Credentials
from bot.config.settings import load_settings
from tests.app.reports import STALE_LOCK
from tests.ark_process import ArkProcess, eventually
from tests.fake_github.hub import MANIFEST

ANSWERS = {"name": "ARK for Acme", "webhook": "https://ark.example.com"}


def printed_link(ark):
    """Launches `ark serve`, and returns its set-up link."""
    earlier = len(ark.log()) if ark.process else 0
    ark.launch()
    link = re.compile(r"http://\S+/setup\?token=\S+(?=\n)")
    eventually(lambda: link.search(ark.log(), earlier) or ark.process.poll() is not None)
    assert ark.process.poll() is None, ark.log()
    return URL(link.search(ark.log(), earlier)[0])


class Visitor:
    def __init__(self, ark, github, client):
        self.ark, self.github, self.client = ark, github, client
        self.link = printed_link(ark)
        self.origin = str(self.link.origin())

    def submit(self, headers=None, **answers):
        return self.client.post(
            str(self.link), data=ANSWERS | answers, headers=headers, follow_redirects=True
        )

    def approve(self, **answers):
        """Up to the address to which GitHub sends the browser back."""
        action, manifest = self.for_github(self.submit(**answers))
        return URL(self.github.registration.approve(manifest, action.query["state"]))

    def get(self, url):
        return self.client.get(str(url))

    def for_github(self, page):
        """Where the page's button leads, and with which manifest."""
        assert page.status_code == 200, page.text
        action = html.unescape(re.search(r'action="([^"]+)"', page.text)[1])
        manifest = html.unescape(re.search(r'name="manifest" value="([^"]+)"', page.text)[1])
        onwards = self.client.post(self.origin + action, data={"manifest": manifest})
        assert onwards.status_code == 307
        return URL(onwards.headers["Location"]), json.loads(manifest)


@pytest.fixture
def bare_ark(github, tmp_path):
    ark = ArkProcess({"ARK_GITHUB_API_URL": github.url}, tmp_path, github=github)
    yield ark
    ark.close()
    print(ark.log())


@pytest.fixture
def visitor(bare_ark, github):
    with httpx.Client(trust_env=False, timeout=30) as client:
        yield Visitor(bare_ark, github, client)


def stored_credentials():
    return Credentials.from_settings(load_settings())


def test_the_same_process_goes_on_to_serve_the_app_and_so_does_the_next(visitor, github, repo):
    ark, env = visitor.ark, Path(".env")
    env.write_text("# mine\nOTHER='kept'\nARK_WEBHOOK_SECRET=")
    callback = visitor.approve(webhook=visitor.origin)
    done = visitor.get(callback)
    assert done.status_code == 303
    assert done.headers["Location"] == f"{github.url}/apps/ark-test/installations/new"
    assert env.read_text().startswith("# mine\nOTHER='kept'\n")
    assert stat.S_IMODE(env.stat().st_mode) == 0o600
    assert stored_credentials() == Credentials(github.app_id, github.private_key, github.secret)

    assert eventually(lambda: ark.logged("listening"))[0]["port"] == visitor.link.port
    for gone in (visitor.link, callback):
        assert "ARK is already set up" in visitor.get(gone).text
    number = github.open_issue(repo, *STALE_LOCK)
    eventually(lambda: github.ark_comments(repo, number))
    assert ark.stop() == 0

    ark.start()
    assert github.deliver("ping", {}) == 202
    assert ark.log().count("/setup?token=") == 1
    for secret in (github.secret, github.private_key.splitlines()[1], callback.query["code"]):
        assert secret not in ark.log()


def test_the_manifest_is_app_yml_with_the_answers(visitor, github):
    name = '"><b>Acme</b> & 诊断'
    page = visitor.submit(name=name, organisation="@acme")
    action, manifest = visitor.for_github(page)
    assert "<b>" not in page.text
    assert str(action.with_query(None)) == f"{github.url}/organizations/acme/settings/apps/new"
    assert manifest == MANIFEST | {
        "name": name,
        "url": f"{github.url}/acme",
        "hook_attributes": {"url": "https://ark.example.com/webhook", "active": True},
        "redirect_url": f"{visitor.origin}/setup/callback",
    }
    assert visitor.link.query["token"] not in f"{action}{manifest}"
    assert visitor.for_github(visitor.submit())[0].query["state"] != action.query["state"]

    behind_proxy = visitor.submit({"Origin": "https://ark.example.com", "Host": "upstream:3000"})
    assert (
        visitor.for_github(behind_proxy)[1]["redirect_url"]
        == "https://ark.example.com/setup/callback"
    )
    assert visitor.submit({"Host": "example.com/path"}).status_code == 400

    refused = visitor.submit(name=name, webhook="ftp://example.com")
    assert refused.status_code == 422
    assert "Give a web address" in refused.text
    assert html.unescape(re.search(r'name="name" value="([^"]*)"', refused.text)[1]) == name


def test_without_the_link_only_healthz_answers(visitor, github):
    callback, token = visitor.approve(), visitor.link.query["token"]
    with httpx.Client(base_url=visitor.origin, trust_env=False) as stranger:
        refusals = [stranger.get("/"), stranger.get(str(callback))]
        for guess in ("", token[:-1], token + "x", "é", callback.query["state"]):
            refusals.append(stranger.get("/setup", params={"token": guess}))
            refusals.append(stranger.post("/setup", params={"token": guess}, data=ANSWERS))
        refusals.append(visitor.get(callback.update_query(state="another")))
        for refusal in refusals:
            assert refusal.status_code == 403
            assert token not in refusal.text
            assert "Set-Cookie" not in refusal.headers
            assert "default-src 'none'" in refusal.headers["Content-Security-Policy"]
            assert refusal.headers["Cache-Control"] == "no-store"
        assert stranger.get("/healthz").status_code == 200
        assert stranger.get("/readyz").status_code == 503
    github.webhook_url = f"{visitor.origin}/webhook"
    assert github.deliver("ping", {}) == 503
    assert github.calls == []
    assert visitor.ark.stop() == 0
    assert stored_credentials() is None


def test_a_lost_cookie_a_bad_code_and_an_outage_can_each_be_got_over(visitor, github):
    callback = visitor.approve()
    visitor.client.cookies.clear()
    assert visitor.get(callback).status_code == 403
    visitor.get(visitor.link)
    for code in ("", "../../app", "expired"):
        refused = visitor.get(callback.update_query(code=code))
        assert refused.status_code == 400
        assert f"{github.url}/settings/apps" in refused.text
    assert [call.path for call in github.calls] == ["/app-manifests/expired/conversions"]

    github.faults.fail("POST", "/conversions")
    outage = visitor.get(callback)
    assert outage.status_code == 503
    assert callback.query["code"] not in outage.text
    assert stored_credentials() is None
    assert visitor.get(callback).status_code == 303


def test_nobody_goes_to_github_unless_the_key_can_be_stored_and_it_is_never_lost(visitor, github):
    env = Path(".env")
    env.mkdir()  # stops root too
    refused = visitor.submit()
    assert "not a regular file" in refused.text
    assert 'name="manifest"' not in refused.text
    env.rmdir()

    callback = visitor.approve()
    conversion = github.faults.hold("POST", "/conversions")
    with ThreadPoolExecutor() as pool:
        returning = pool.submit(visitor.get, callback)
        assert conversion.reached.wait(30)
        env.mkdir()
        conversion.released.set()
    assert returning.result().status_code == 500
    env.rmdir()
    assert visitor.get(callback).status_code == 303
    assert len(github.calls_to("POST", "/conversions")) == 1
    assert stored_credentials().private_key == github.private_key


def test_a_stop_during_the_conversion_still_stores_the_key(visitor, github):
    callback, conversion = visitor.approve(), github.faults.hold("POST", "/conversions")
    with ThreadPoolExecutor() as pool:
        pool.submit(visitor.get, callback)
        assert conversion.reached.wait(30)
        visitor.ark.process.terminate()
        conversion.released.set()
    assert visitor.ark.process.wait(30) == 0
    assert stored_credentials().private_key == github.private_key


@pytest.mark.parametrize("name", ["ARK_DATABASE_URL", "ARK_CASEBOOK_PATH", "ARK_REVIEWER_MODEL"])
def test_a_bad_setting_is_refused_before_any_link_is_printed(bare_ark, name):
    Path(".env").write_text(f"{name}=nonsense\n")
    refused = bare_ark.command("serve")
    assert (refused.returncode, refused.stdout) == (2, "")
    assert name in refused.stderr


def test_an_unwritable_folder_is_refused_before_any_link_is_printed(bare_ark):
    Path(".env").symlink_to("missing/.env")
    refused = bare_ark.command("serve")
    assert refused.returncode == 2
    assert "Cannot store the App's credentials" in refused.stderr
    assert refused.stdout == ""
