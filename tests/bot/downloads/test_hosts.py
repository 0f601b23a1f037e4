import httpx
import pytest

from bot.config.settings import Settings
from bot.downloads.hosts import is_allowed


@pytest.mark.parametrize(
    ("url", "allowed"),
    [
        ("https://github.com/a", True),
        ("https://GitHub.com:443/a", True),
        ("https://objects.githubusercontent.com/a", True),
        ("https://productionresultssa7.blob.core.windows.net/a", True),
        ("http://github.com/a", False),
        ("ftp://github.com/a", False),
        ("https://github.com:8443/a", False),
        ("https://user:password@github.com/a", False),
        ("https://github.com@files.example/a", False),
        ("https://github.com.example/a", False),
        ("https://files.example/a.github.com", False),
        ("https://other.blob.core.windows.net/a", False),
        ("http://127.0.0.1/a", False),
        ("/a", False),
    ],
)
def test_by_default_only_github_is_allowed(url, allowed):
    assert is_allowed(httpx.URL(url), Settings()) is allowed


@pytest.mark.parametrize(
    ("hosts", "url", "allowed"),
    [
        ("*.corp.example", "https://logs.corp.example/a", True),
        ("*.corp.example", "http://logs.corp.example/a", False),
        ("*.corp.example", "https://objects.githubusercontent.com/a", False),
        ("logs.example:8443", "https://logs.example:8443/a", True),
        ("logs.example:8443", "https://logs.example/a", False),
        ("logs.example:443", "https://logs.example/a", True),
        ("logs.example:*", "https://logs.example:9/a", True),
        ("127.0.0.1", "http://127.0.0.1:8000/a", True),
        ("localhost:8000", "http://localhost:8000/a", True),
        ("localhost:8000", "http://localhost:8001/a", False),
        ("[::1]:8000", "http://[::1]:8000/a", True),
        ("::1", "http://[::1]:8000/a", True),
    ],
)
def test_the_operators_list_replaces_the_default(hosts, url, allowed):
    assert is_allowed(httpx.URL(url), Settings(download_hosts=hosts)) is allowed


def test_the_configured_github_is_allowed_on_its_own_scheme_and_port():
    settings = Settings(github_api_url="http://ghe.example:8080/api/v3")
    assert is_allowed(httpx.URL("http://ghe.example:8080/a"), settings)
    assert not is_allowed(httpx.URL("http://ghe.example:8081/a"), settings)


@pytest.mark.parametrize(
    ("api", "host", "allowed"),
    [
        ("https://api.acme.ghe.com", "objects-origin.acme.ghe.com", True),
        ("https://api.acme.ghe.com", "objects-origin.other.ghe.com", False),
        ("https://api.acme.ghe.com", "prodweu01resultssa0.blob.core.windows.net", False),
        ("https://git.example/api/v3", "media.git.example", True),
        ("https://git.example:8443/api/v3", "raw.git.example:8443", True),
        ("https://git.example/api/v3", "pages.git.example", False),
    ],
)
def test_an_enterprises_file_hosts_follow_from_its_api(api, host, allowed):
    assert is_allowed(httpx.URL(f"https://{host}/a"), Settings(github_api_url=api)) is allowed


@pytest.mark.parametrize(("scheme", "allowed"), [("https", True), ("http", False)])
def test_an_address_from_the_api_needs_only_to_be_encrypted(scheme, allowed):
    url = httpx.URL(f"{scheme}://prodweu01resultssa0.blob.core.windows.net/a")
    assert is_allowed(url, Settings(), named_by_api=True) is allowed
