import httpx
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.config.settings import Settings
from bot.downloads.links import File, Gist, Job, Run, find_links
from classifiers.values import Tracker

ATTACHMENT = "https://github.com/user-attachments/files/17/gateway.log"
GIST = "0123456789abcdef0123456789abcdef"
TRACKER = Tracker("acme/gateway")


def links(*texts, tracker=TRACKER, **settings):
    return list(find_links(texts, tracker, Settings(**settings)))


@pytest.mark.parametrize(
    "text",
    [
        "[gateway.log]({})",
        '[log]({} "title")',
        "See {}.",
        "<{}>",
        '<a href="{}">log</a>',
        "[1]: {}\r\n",
        "**{}**",
        "(in {}#L4)",
        "|{}|",
        "日志：{}。请看",
        "日志在{}里面",
        "```shell\n[gateway.log]({})\n```",
    ],
)
def test_a_link_is_found_however_it_is_written(text):
    assert links(text.format(ATTACHMENT)) == [File(httpx.URL(ATTACHMENT), "gateway.log")]


@pytest.mark.parametrize(
    ("url", "name"),
    [
        ("https://github.com/acme/gateway/files/5/old.TXT", "old.TXT"),
        ("https://github.com/user-attachments/files/5/my%20logs(1).zip?a=b", "my logs(1).zip"),
        ("https://github.com/user-attachments/files/5/网关.tar.gz", "网关.tar.gz"),
        (f"https://gist.githubusercontent.com/ann/{GIST}/raw/{'e' * 40}/out", "out"),
        (f"https://gist.github.com/ann/{GIST}/raw", "gist 0123456"),
        *((f"https://github.com/a/b/files/5/{n}", n) for n in ("a.debug", "a.md", "a.csv")),
        ("https://files.example/crash.log", "crash.log"),
    ],
)
def test_files_are_named_after_their_path(url, name):
    assert [(link.url, link.name) for link in links(f"[x]({url})")] == [(httpx.URL(url), name)]


@pytest.mark.parametrize("path", [f"ann/{GIST}", GIST, f"ann/{GIST}#file-a-log", f"ann/{GIST}/"])
def test_gists(path):
    assert links(f"https://gist.github.com/{path}") == [Gist(GIST)]


@pytest.mark.parametrize("path", ["actions/runs/1/job/22#step:3:9", "runs/22?check_suite_focus=1"])
def test_jobs_of_this_repository(path):
    assert links(f"https://github.com/Acme/Gateway/{path}") == [Job(22)]


def test_runs_of_this_repository():
    run = "https://github.com/acme/gateway/actions/runs/7"
    assert links(f"{run}?pr=3 {run}/attempts/2") == [Run(7), Run(7, 2)]


def test_links_on_an_enterprise_server():
    text = (
        f"https://ghe.example/gist/ann/{GIST} https://gist.ghe.example/ann/abc123 "
        "https://ghe.example/acme/gateway/actions/runs/1/job/22"
    )
    found = links(text, tracker=Tracker("acme/gateway", "https://ghe.example"))
    assert found == [Gist(GIST), Gist("abc123"), Job(22)]


def test_any_log_suffix_counts_on_the_operators_own_host():
    text = "https://logs.example/7/bundle.zip"
    assert [link.name for link in links(text, download_hosts="logs.example")] == ["bundle.zip"]
    assert links(text) == []


@pytest.mark.parametrize(
    "url",
    [
        "https://github.com/acme/other/actions/runs/1/job/22",
        "https://ci.example/acme/gateway/actions/runs/1/job/22",
        "https://github.com/acme/other/actions/runs/1",
        "https://github.com/acme/gateway/issues/4",
        "https://github.com/acme/gateway/blob/main/package.json",
        "https://github.com/acme/gateway/blob/main/tests/sample.log",
        "https://github.com/acme/gateway/releases/download/v1/gateway.tgz",
        "https://raw.githubusercontent.com/acme/gateway/main/requirements.txt",
        "https://github.com/user-attachments/assets/0a1b2c3d",
        "https://github.com/user-attachments/files/5/screen.png",
        "https://gist.github.com/abe",
        "https://console.log",
        "http://[::/a.log",
        "https://xn--/a",
    ],
)
def test_other_links_are_ignored(url):
    assert links(url) == []


def test_each_link_comes_once_in_order():
    found = links(f"https://gist.github.com/{GIST} {ATTACHMENT}", f"{ATTACHMENT}#L1 {ATTACHMENT}")
    assert [link.name for link in found] == ["gist 0123456", "gateway.log"]


@given(st.sampled_from(["https://", "http://[", "https://github.com/"]), st.text())
def test_no_text_hides_a_link_that_follows_it(start, noise):
    assert links(f"{start}{noise} {ATTACHMENT}")[-1].name == "gateway.log"
