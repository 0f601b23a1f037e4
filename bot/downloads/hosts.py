"""Where a download may go."""

import functools
import ipaddress
import re
from collections.abc import Iterable
from fnmatch import fnmatchcase

import httpx

from bot.config.settings import GITHUB_DOWNLOAD_HOSTS, Settings

_DEFAULT_PORTS = {"http": 80, "https": 443}
_ENTRY = re.compile(r"\[(?P<ipv6>[^]]*:[^]]*)\](?::(.+))?|(?P<name>[^:]+)(?::([^:]+))?")


def is_allowed(url: httpx.URL, settings: Settings, *, named_by_api: bool = False) -> bool:
    """An address that GitHub's API gave may be on any host: an enterprise's storage is its own."""
    # httpx would turn a user name in the URL into an Authorization header.
    if url.userinfo or url.scheme not in _DEFAULT_PORTS:
        return False
    if is_on(url, settings.github_api_url, settings.github_web_url):
        return True
    is_safe_in_transit = url.scheme == "https" or _is_loopback(_host(url))
    hosts = (*settings.download_hosts, *_enterprise_hosts(settings))
    return is_safe_in_transit and (named_by_api or _is_listed(url, hosts))


def _enterprise_hosts(settings: Settings) -> list[str]:
    site = httpx.URL(settings.github_web_url).netloc.decode()
    if site.endswith(".ghe.com"):
        return [f"*.{site}"]
    is_server = settings.github_api_url.endswith("/api/v3")
    return [f"{name}.{site}" for name in ("media", "raw", "gist") if is_server]


def is_operators_own(url: httpx.URL, settings: Settings) -> bool:
    """Whether the operator listed this host, and it is none of GitHub's."""
    return (
        _is_listed(url, settings.download_hosts)
        and not _is_listed(url, GITHUB_DOWNLOAD_HOSTS)
        and not is_on(url, settings.github_web_url)
    )


def is_on(url: httpx.URL, *sites: str) -> bool:
    return any(_origin(url) == _site_origin(site) for site in sites)


@functools.lru_cache(maxsize=64)
def _site_origin(site: str) -> tuple[str, str, int | None] | None:
    try:
        return _origin(httpx.URL(site))
    except httpx.InvalidURL:
        return None


def _origin(url: httpx.URL) -> tuple[str, str, int | None]:
    return url.scheme, _host(url), _port(url)


def _host(url: httpx.URL) -> str:
    # The name that is connected to, not the Unicode form that is displayed.
    return url.raw_host.decode("ascii").lower()


def _port(url: httpx.URL) -> int | None:
    return _DEFAULT_PORTS.get(url.scheme) if url.port is None else url.port


def _is_listed(url: httpx.URL, entries: Iterable[str]) -> bool:
    return any(_matches(url, entry.lower()) for entry in entries)


def _matches(url: httpx.URL, entry: str) -> bool:
    parts = _ENTRY.fullmatch(entry)
    host = (parts["ipv6"] or parts["name"]) if parts else entry
    port = (parts[2] or parts[4]) if parts else None
    if not fnmatchcase(_host(url), host):
        return False
    if port:
        return fnmatchcase(str(_port(url)), port)
    return url.port is None or _is_loopback(_host(url))


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
