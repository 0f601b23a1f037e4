import gzip
from urllib.parse import urlsplit

import httpx
import pytest

from bot.checkup.examples import NAMES, example_files
from bot.checkup.form import LIMITS
from tests.bot.checkup.running import checkup
from tests.bot.cli.running import LOCK_BODY, LOCK_TITLE, ark
from tests.scripted_reviewer import ScriptedReviewer, picks

REPORT = f"{LOCK_TITLE}\n\n{LOCK_BODY}"
LOG = example_files()["no-notifications.log"]


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    with checkup(tmp_path_factory.mktemp("checkup")) as address:
        yield address


def send(address, *logs, headers=None, **fields):
    parts = [(name, (None, value)) for name, value in ({"text": ""} | fields).items()]
    parts += [("logs", log) for log in logs]
    return httpx.post(address, files=parts, headers=headers, trust_env=False, timeout=60)


def get(address, **options):
    return httpx.get(address, trust_env=False, timeout=60, **options)


@pytest.mark.parametrize("name", NAMES)
def test_every_example_is_offered_and_has_a_finding(address, name):
    assert f"/?example={name}" in get(address).text
    assert 'class="level likely"' in get(address, params={"example": name}).text


def test_a_log_is_read_whole_whether_pasted_or_packed(address):
    assert "48 times" in send(address, ("a.log.gz", gzip.compress(LOG))).text
    failures = "\n".join(line for line in LOG.decode().splitlines() if "8841 failed" in line)
    assert "48 times" in send(address, text=failures).text


def test_of_a_long_log_the_end_is_read_and_the_page_says_that_it_was_cut(address):
    long = gzip.compress(b"all is well, and there is nothing at all to tell\n" * 100_000 + LOG)
    page = send(address, ("long.gz", long), ("short.log", b"ok")).text
    assert "48 times" in page
    assert page.count("past the size limit") == 1


def test_the_language_follows_the_reader_then_the_browser_and_the_report(address):
    chinese = example_files()["stalled-worker-zh.md"].decode()
    assert "开始诊断" in send(address, text=chinese).text
    assert "如何确认" in send(address, text=REPORT, headers={"Accept-Language": "zh-CN"}).text
    assert "Save as HTML" in send(address, text=chinese, language="en").text


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "example.com"},
        {"Host": "localhost.example.com:80"},
        {"Origin": "https://example.com"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
    ],
    ids=str,
)
def test_another_site_is_refused(address, headers):
    assert get(address, headers=headers).status_code == 403
    assert send(address, text=REPORT, headers=headers).status_code == 403


@pytest.mark.parametrize(
    ("text", "log", "status", "said"),
    [
        ("  ", None, 400, "nothing to diagnose"),
        ("kept " * (LIMITS["text"] // 4), None, 413, "The text is larger than 1 MiB"),
        (REPORT[:60], bytes(LIMITS["logs"] + 1), 413, "The logs are larger than"),
        (REPORT[:60], bytes(5000), 200, "damaged, encrypted or not text"),
        ("", bytes(5000), 400, "No log could be read"),
    ],
    ids=["empty", "long-text", "large-log", "binary-log", "only-a-binary-log"],
)
def test_bad_input_gets_a_message_and_the_text_is_kept(address, text, log, status, said):
    answer = send(address, *[("a.log", log)] * bool(log), text=text)
    assert answer.status_code == status
    assert said in answer.text.partition('id="answer"')[2]
    assert f"\n{text}</textarea>" in answer.text


@pytest.mark.parametrize("kind", ["text/plain", "multipart/form-data; boundary=b"])
def test_what_is_no_form_gets_a_message(address, kind):
    answer = httpx.post(
        address, content="--b\r\nx", headers={"Content-Type": kind}, trust_env=False
    )
    assert (answer.status_code, "arrived damaged" in answer.text) == (400, True)


def test_a_port_that_is_taken_is_named(address):
    assert urlsplit(address).hostname == "127.0.0.1"
    result = ark("checkup", "--no-browser", "--port", urlsplit(address).port)
    assert (result.returncode, "Choose another --port" in result.stderr) == (2, True)


def test_a_reviewer_is_announced_asked_only_by_consent_and_never_cached(tmp_path, address, github):
    assert "reviewer" not in get(address).text
    with ScriptedReviewer(picks(("latched-guard", "but no such process exists"))) as reviewer:
        settings = reviewer.environment | {"ARK_DOWNLOAD_HOSTS": "127.0.0.1"}
        with checkup(tmp_path, ARK_GITHUB_API_URL=github.url, **settings) as reviewed:
            assert "sent to <code>127.0.0.1</code>" in get(f"{reviewed}?example=stale-lock").text
            send(reviewed, text=REPORT)
            send(reviewed, text=REPORT, review="on", switch="zh")
            assert reviewer.requests == []
            linked = f"{REPORT}\n\n[a.log]({github.url}/user-attachments/files/1/a.log)"
            for _ in range(2):
                assert "latched guard" in send(reviewed, text=linked, review="on").text
    assert (len(reviewer.requests), github.calls) == (2, [])
