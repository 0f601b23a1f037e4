import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from bot.config.settings import load_settings
from tests.app.reports import STALE_LOCK
from tests.app.test_setup import printed_link
from tests.ark_process import ArkProcess, eventually

QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-sync"]


@pytest.fixture
def page(github):
    """After `github`, which cannot start its event loop inside that of Playwright."""
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if chromium is None:
        pytest.skip("needs chromium on PATH")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=QUIET)
        yield browser.new_page()
        browser.close()


@pytest.mark.parametrize("organisation", [None, "acme"], ids=["personal", "enterprise-server"])
def test_from_the_link_to_the_first_comment(page, github, repo, tmp_path, request, organisation):
    ark = ArkProcess({} if organisation else {"ARK_GITHUB_API_URL": github.url}, tmp_path)
    request.addfinalizer(ark.close)
    # To a browser localhost and 127.0.0.1 are two sites, as ARK and GitHub are.
    link = printed_link(ark).with_host("localhost")
    requests, complaints = [], []
    page.on("request", lambda sent: requests.append(sent.url))
    page.on("console", lambda message: complaints.append(message.text))

    page.goto(str(link))
    expect(page.locator("main")).to_have_css("border-radius", "12px")
    page.get_by_label("App name").fill("ARK for Acme")
    page.get_by_label("Webhook address").fill("not an address")
    if organisation:
        page.get_by_label("Organisation").fill(organisation)
        page.get_by_label("GitHub Enterprise address").fill(github.url)
    page.get_by_role("button", name="Continue").click()
    expect(page.get_by_role("alert")).to_contain_text("Give a web address")
    page.get_by_label("Webhook address").fill(f"http://127.0.0.1:{link.port}")
    page.get_by_role("button", name="Continue").click()
    page.get_by_role("link", name="Change something").click()
    expect(page.get_by_label("App name")).to_have_value("ARK for Acme")
    page.get_by_role("button", name="Continue").click()
    page.get_by_role("button", name="Register on GitHub").click()
    github.faults.fail("POST", "/conversions")
    page.get_by_role("button", name="Create GitHub App").click()
    page.get_by_role("link", name="Try again").click()
    expect(page.get_by_role("heading")).to_have_text("Install ark-test", timeout=30_000)

    [(owner, manifest)] = github.registration.manifests
    assert (owner, manifest["name"]) == (organisation, "ARK for Acme")
    assert load_settings().github_api_url == github.url + ("/api/v3" if organisation else "")
    assert link.query["token"] not in str(github.calls)
    assert all(url.startswith((str(link.origin()), github.url)) for url in requests)
    assert not [text for text in complaints if "Content Security Policy" in text]

    eventually(lambda: ark.logged("listening"))
    assert page.goto(str(link)).status == 404
    number = github.open_issue(repo, *STALE_LOCK)
    eventually(lambda: github.ark_comments(repo, number))
