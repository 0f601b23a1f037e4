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
        yield browser.new_context(viewport={"width": 320, "height": 640}).new_page()
        browser.close()


def press(page, name):
    """Follows a button or a link, and checks that the next page fits a narrow phone."""
    page.get_by_role("button", name=name).or_(page.get_by_role("link", name=name)).click()
    page.wait_for_load_state()
    assert page.evaluate("document.documentElement.scrollWidth") <= 320


def describe(page, link, name):
    page.goto(str(link))
    page.get_by_label("App name").press_sequentially(name)
    page.get_by_label("Webhook address").fill(f"http://127.0.0.1:{link.port}")
    press(page, "Continue")


def test_old_tabs_and_the_back_button_register_nothing(page, github, tmp_path, request):
    ark = ArkProcess({"ARK_GITHUB_API_URL": github.url}, tmp_path)
    request.addfinalizer(ark.close)
    link = printed_link(ark)
    describe(page, link, "Before the restart")
    ark.stop()
    ark.settings["ARK_PORT"] = str(link.port)
    link = printed_link(ark)
    press(page, "Register on GitHub")
    expect(page.locator("main")).to_contain_text("before ARK was restarted")

    describe(page, link, "x" * 40)
    expect(page.get_by_role("alert")).to_contain_text("This has 40")
    page.get_by_label("App name").fill("W" * 34)
    page.get_by_text("Add a reviewer").click()
    page.get_by_label("Endpoint").fill(f"{github.url}/v1")
    page.get_by_label("Model").fill("large")
    page.get_by_label("API key").fill("key-of-the-operator")
    press(page, "Continue")
    page.go_back()
    expect(page.get_by_label("App name")).to_be_visible()
    page.go_forward()
    press(page, "Register on GitHub")
    page.go_back()
    waiting, on_github = page.context.new_page(), page.context.new_page()
    describe(waiting, link, "Second")
    describe(on_github, link, "Third")
    press(on_github, "Register on GitHub")
    press(page, "Register on GitHub")
    press(page, "Create GitHub App")
    eventually(lambda: ark.logged("listening"))

    press(waiting, "Register on GitHub")
    expect(waiting.get_by_role("heading")).to_have_text("ARK is already set up")
    press(on_github, "Create GitHub App")
    expect(on_github.locator("main")).to_contain_text("Delete it in GitHub's developer settings")
    names = {manifest["name"] for _, manifest in github.registration.manifests}
    assert names == {"W" * 34, "Third"}
    assert load_settings().reviewer_api_key.get_secret_value() == "key-of-the-operator"
    assert "key-of-the-operator" not in f"{github.calls}{github.registration.manifests}"
    waiting.go_back()
    expect(waiting.get_by_role("heading")).to_have_text("ARK is already set up")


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
    press(page, "Create GitHub App")
    page.get_by_role("link", name="Try again").click()
    expect(page.get_by_role("heading")).to_have_text("Install ark-test", timeout=30_000)

    [(owner, manifest)] = github.registration.manifests
    assert (owner, manifest["name"]) == (organisation, "ARK for Acme")
    assert load_settings().github_api_url == github.url + ("/api/v3" if organisation else "")
    assert link.query["token"] not in str(github.calls)
    assert all(url.startswith((str(link.origin()), github.url)) for url in requests)
    assert not [text for text in complaints if "Content Security Policy" in text]

    eventually(lambda: ark.logged("listening"))
    number = github.open_issue(repo, *STALE_LOCK)
    eventually(lambda: github.ark_comments(repo, number))
