"""What an address says about itself. Nothing is looked up or contacted."""

import ipaddress
from urllib.parse import urlsplit

WEBHOOK_PATH = "/webhook"
RELAY = "smee.io"  # its client chooses the path, so a channel may have any
_PRIVATE_NAMES = (".local", ".internal", ".lan", ".home.arpa")


def host_of(url: str) -> str:
    return (urlsplit(url).hostname or "").rstrip(".")


def is_loopback(url: str) -> bool:
    try:
        address = ipaddress.ip_address(host_of(url))
    except ValueError:
        return f".{host_of(url)}".endswith(".localhost")
    return address.is_loopback or address.is_unspecified


def is_cloud(github_url: str) -> bool:
    """Whether GitHub runs this one, as opposed to an Enterprise Server in its owner's network."""
    return f".{host_of(github_url)}".endswith((".github.com", ".ghe.com"))


def is_out_of_reach(webhook_url: str, github_url: str) -> bool:
    if is_loopback(webhook_url):
        return not is_loopback(github_url)
    return is_cloud(github_url) and _is_private(host_of(webhook_url))


def has_foreign_path(webhook_url: str) -> bool:
    """Such an address works only if a proxy or relay rewrites the path."""
    return host_of(webhook_url) != RELAY and urlsplit(webhook_url).path != WEBHOOK_PATH


def is_unencrypted(url: str) -> bool:
    return urlsplit(url).scheme != "https" and not is_loopback(url)


def _is_private(host: str) -> bool:
    try:
        return not ipaddress.ip_address(host).is_global
    except ValueError:
        return "." not in host or host.endswith(_PRIVATE_NAMES)
