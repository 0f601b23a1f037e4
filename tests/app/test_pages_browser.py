"""The report and the check-up page in Chromium."""

import json
import os
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.app.test_setup_browser import QUIET
from tests.bot.checkup.running import checkup
from tests.bot.cli.running import LOCK_BODY, LOCK_TITLE
from tests.forking import run_ark

EXAMPLES = Path(__file__).parents[2] / "examples"
HOSTILE = '</textarea></title><img src=x onerror="alert(1)"> `<i>` [a](//example.com) \u202e'
SECRET = "Zq8vT3xKp9LmW2"
DROP = """([name, text]) => {
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File([text], name));
  document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
}"""

expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    """Not for the session: no other event loop can run in this thread while Playwright's does."""
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if chromium is None:
        pytest.skip("needs chromium on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=QUIET)


@pytest.fixture
def visit(browser):
    """Opens a page, which must load nothing from elsewhere and break no rule of its policy."""
    contexts, troubles = [], []

    def open_page(url, **options):
        contexts.append(browser.new_context(**options))
        page = contexts[-1].new_page()
        page.on("request", lambda sent: sent.url.startswith(url) or troubles.append(sent.url))
        page.on("console", lambda said: "Policy" in said.text and troubles.append(said.text))
        page.on("pageerror", lambda error: troubles.append(error))
        page.goto(url)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert troubles == []


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    hostile = {
        "repo": "example/harbor",
        "number": 999,
        "title": f"{LOCK_TITLE} {HOSTILE} {SECRET} {'-'.join(['long'] * 12)}",
        "body": LOCK_BODY.replace("left its", f"left {HOSTILE} its"),
    }
    issues = (EXAMPLES / "tracker.jsonl").read_text("utf-8") + json.dumps(hostile)
    arguments = ("report", "-", "--language", "en")
    assert run_ark(arguments, env=dict(os.environ), cwd=folder, stdin=issues).returncode == 0
    return (folder / "ark-report.html").as_uri()


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    with checkup(tmp_path_factory.mktemp("checkup")) as address:
        yield address


def fits(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_filters_combine_and_a_link_reveals_what_they_hide(visit, report):
    page = visit(report)
    hazards = page.locator("#hazards .entry:visible")
    total = hazards.count()
    page.get_by_label("Family").select_option("retry-storm")
    page.get_by_role("combobox", name="State").select_option("closed")
    assert 0 < hazards.count() < total
    for entry in hazards.all():
        assert "closed" in entry.inner_text()
        assert "retry-storm" in entry.get_attribute("data-family")
    page.get_by_label("Search").fill("QUEUE corrupt")
    expect(hazards).to_have_count(1)
    expect(page.locator("#hazards output")).to_have_text(f"1 / {total}")
    expect(page.locator("#recurring").get_by_text("Nothing here matches")).to_be_visible()

    page.locator(".ranking a").first.click()
    expect(page.locator("#recurring [open] summary")).to_be_in_viewport()
    expect(hazards).to_have_count(total)


def test_without_scripts_the_keyboard_reaches_a_diagnosis(visit, report):
    page = visit(report, java_script_enabled=False)
    expect(page.get_by_role("search")).to_be_hidden()
    page.get_by_role("link", name="Hazards").press("Enter")
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.locator("#hazards [open] .check").first).to_be_visible()
    page.locator(".ranking a").first.press("Enter")
    expect(page.locator("#recurring [open] .members")).to_be_in_viewport()


def test_a_phone_the_dark_and_paper(visit, report):
    page = visit(report, viewport={"width": 320, "height": 640}, color_scheme="dark")
    expect(page.locator("html")).to_have_css("color-scheme", "dark")
    assert page.locator("#families svg rect").count() > 3
    assert page.locator("#recurring svg").count() == page.locator("#recurring .entry").count()
    assert fits(page)
    page.emulate_media(media="print")
    expect(page.locator("html")).to_have_css("color-scheme", "light")
    assert page.locator("#hazards .check").last.evaluate("check => check.checkVisibility()")
    page.emulate_media(media="screen")
    page.locator("details").evaluate_all("all => all.forEach(one => one.open = true)")
    assert fits(page)


def test_hostile_text_stays_text_and_a_value_in_a_title_is_masked(visit, report):
    page = visit(report)
    expect(page.locator("#hazards summary", has_text="#999")).to_contain_text("<img")
    assert page.locator("img, summary i, blockquote :not(code), [href*='example.com']").count() == 0
    assert not [text for text in (SECRET, "\u202e") if text in page.content()]


def test_paste_drop_change_the_language_and_save(visit, address, tmp_path):
    page = visit(address, viewport={"width": 320, "height": 640})
    text = f"No notifications {HOSTILE}"
    page.get_by_label("Report or error").fill(text)
    page.evaluate(DROP, ["out.log", (EXAMPLES / "no-notifications.log").read_text("utf-8")])
    page.get_by_label("Report or error").press("Control+Enter")
    expect(page.locator("#answer")).to_contain_text("poison message")
    expect(page.locator("#answer")).to_be_focused()
    assert fits(page)

    page.get_by_role("button", name="中文").click()
    expect(page.locator("#answer")).to_contain_text("如何确认")
    expect(page.locator("textarea")).to_have_value(text)
    with page.expect_download() as download:
        page.get_by_role("link", name="保存为 HTML").click()
    download.value.save_as(tmp_path / "saved.html")
    saved = visit((tmp_path / "saved.html").as_uri())
    assert saved.locator(".sheet").inner_text() == page.locator(".sheet").inner_text()
    assert saved.locator("img").count() == 0

    page.get_by_role("button", name="移除 out.log").click()
    page.get_by_role("button", name="开始诊断").click()
    expect(page.locator("#answer")).to_contain_text("未发现已知隐患")


def test_logs_that_are_too_large_are_not_sent_and_the_text_stays(visit, address, tmp_path):
    page = visit(address)
    (tmp_path / "large.log").write_bytes(bytes(21 * 1024**2))
    page.get_by_label("Report or error").fill(LOCK_TITLE)
    page.locator("#logs").set_input_files(tmp_path / "large.log")
    page.get_by_role("button", name="Diagnose").click()
    expect(page.get_by_role("alert")).to_contain_text("The logs are larger than")
    expect(page.get_by_label("Report or error")).to_have_value(LOCK_TITLE)


def test_the_check_up_works_without_scripts(visit, address):
    page = visit(address, java_script_enabled=False)
    page.get_by_role("link", name="a log alone").click()
    expect(page.locator("#answer")).to_contain_text("poison message")
    page.get_by_label("With the example's log").uncheck()
    page.get_by_label("Report or error").fill(f"{LOCK_TITLE}\n\n{LOCK_BODY} {HOSTILE}")
    page.get_by_role("button", name="Diagnose").click()
    expect(page.locator("#answer")).to_contain_text("stale lock")
    expect(page.locator("#answer")).not_to_contain_text("poison message")
    assert page.locator("textarea").input_value().endswith(HOSTILE)
