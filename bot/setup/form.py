"""The set-up form's answers, checked and turned into what GitHub is sent."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from urllib.parse import SplitResult, urlsplit

from pydantic import HttpUrl

from bot.config.manifest import Manifest
from bot.config.settings import Settings
from bot.errors import UserError
from bot.setup import addresses

REVIEWER_FIELDS = ("reviewer_url", "reviewer_model", "reviewer_api_key")  # named as the settings
FIELDS = ("name", "webhook", "organisation", "server", *REVIEWER_FIELDS)
MAX_NAME_CHARS = 34  # GitHub's limit
ORGANISATION = re.compile(r"[A-Za-z0-9][\w-]{0,38}", re.ASCII)
CHANNEL = re.compile(r"/(?!new$)[\w-]+", re.ASCII)
HOST = re.compile(r"(?:(?!-)[\w-]{1,63}(?<!-)\.)*[a-z][\w-]{0,62}(?<!-)\.?", re.ASCII)
IP_ADDRESS = re.compile(r"\d+(?:\.\d+){3}|.*:.*")


class BadAnswers(Exception):
    def __init__(self, problems: dict[str, str]) -> None:
        self.problems = problems  # by field


@dataclass(frozen=True)
class Plan:
    name: str
    webhook_url: str
    organisation: str  # empty for a personal account
    api_url: str
    web_url: str
    reviewer: Mapping[str, str] = field(repr=False)  # its settings; empty for none

    @property
    def apps_url(self) -> str:
        """Where GitHub lists the owner's Apps."""
        owner = f"/organizations/{self.organisation}" if self.organisation else ""
        return f"{self.web_url}{owner}/settings/apps"

    def manifest_json(self, manifest: Manifest, redirect_url: str) -> str:
        chosen = {
            "name": self.name,
            # GitHub requires a home page, and may show it. So it is not the webhook's address.
            "url": f"{self.web_url}/{self.organisation}",
            "hook_attributes": {"url": self.webhook_url, "active": True},
            "redirect_url": redirect_url,
        }
        return manifest.model_copy(update=chosen).model_dump_json()


def asks_for_server(settings: Settings) -> bool:
    """An answer could not override the environment at the next start."""
    return "github_api_url" not in settings.model_fields_set


def asks_for_reviewer(settings: Settings) -> bool:
    return not settings.model_fields_set.intersection(REVIEWER_FIELDS)


def read_plan(answers: Mapping[str, str], settings: Settings) -> Plan:
    problems: dict[str, str] = {}

    def read(name: str, reader: Callable[[str], str]) -> str:
        try:
            return reader(answers[name].strip())
        except UserError as error:
            problems[name] = str(error)
            return ""

    if asks_for_server(settings) and (api_url := read("server", _api_url)):
        settings = settings.model_copy(update={"github_api_url": api_url})
    reviewer = {}
    if asks_for_reviewer(settings) and any(answers[name].strip() for name in REVIEWER_FIELDS):
        readers = zip(REVIEWER_FIELDS, (_reviewer_url, _model, _setting), strict=True)
        reviewer = {f"ARK_{name.upper()}": read(name, reader) for name, reader in readers}
    plan = Plan(
        name=read("name", _name),
        webhook_url=read("webhook", _webhook_url),
        organisation=read("organisation", _organisation),
        api_url=settings.github_api_url,
        web_url=settings.github_web_url,
        reviewer={name: value for name, value in reviewer.items() if value},
    )
    both_known = not problems.keys() & {"server", "webhook"}
    if both_known and addresses.is_out_of_reach(plan.webhook_url, plan.web_url):
        problems["webhook"] = "GitHub cannot reach this address. Give a public one, or a tunnel's."
    if problems:
        raise BadAnswers(problems)
    return plan


def _name(text: str) -> str:
    name = " ".join(text.split())
    if not (name.isprintable() and any(map(str.isalnum, name))):
        raise UserError("Give the App a name, such as “ARK for Acme”.")
    if len(name) > MAX_NAME_CHARS:
        raise UserError(f"GitHub allows {MAX_NAME_CHARS} characters. This has {len(name)}.")
    return name


def _organisation(text: str) -> str:
    login = text.removeprefix("@")
    if text and not ORGANISATION.fullmatch(login):
        raise UserError("Give only the name in its address: acme for github.com/acme.")
    return login


def _webhook_url(text: str) -> str:
    url = _url(text, "https://ark.example.com/webhook")
    path = url.path.rstrip("/")
    is_channel = CHANNEL.fullmatch(path) and not url.query  # it goes into a command to copy
    if addresses.host_of(url.geturl()) == addresses.RELAY and not is_channel:
        raise UserError("Start a channel on smee.io, and give that channel's address.")
    if path == "/setup":
        raise UserError("That is the address of this page. The webhook's ends in /webhook.")
    return url._replace(path=path or addresses.WEBHOOK_PATH).geturl()


def _api_url(text: str) -> str:
    if not text:
        return ""
    url = _url(text, "https://github.example.com")
    origin, host = f"{url.scheme}://{url.netloc}", addresses.host_of(url.geturl())
    if url.path.rstrip("/") not in ("", "/api/v3") or url.query:
        raise UserError("Give only the server's address, such as https://github.example.com.")
    if addresses.is_unencrypted(origin):
        raise UserError("Use https: the App's private key travels over this connection.")
    if host.endswith(".ghe.com"):
        return f"https://api.{host.removeprefix('api.')}"
    return "" if addresses.is_cloud(origin) else f"{origin}/api/v3"


def _reviewer_url(text: str) -> str:
    url = _url(text, "http://127.0.0.1:11434/v1")
    if "://" not in text:
        raise UserError("Begin with https://, or with http:// for a model that runs nearby.")
    return _setting(url.geturl())


def _model(text: str) -> str:
    if not text:
        raise UserError("Name the model, or leave the reviewer's other fields empty too.")
    return _setting(text)


def _setting(text: str) -> str:
    # In .env, ${NAME} would stand for another variable.
    if not re.fullmatch(r"[!-~]*", text) or "${" in text:
        raise UserError("Use only ASCII letters, digits and punctuation, with no space and no ${.")
    return text


def _url(text: str, example: str) -> SplitResult:
    advice = UserError(f"Give a web address, such as {example}.")
    address = text if "://" in text else f"https://{text}"
    try:
        url, typed = HttpUrl(address), urlsplit(address)
    except ValueError:
        raise advice from None
    if url.username or url.password or url.fragment or len(text.split()) > 1:
        raise UserError("Leave out spaces, a user name, a password and anything from # on.")
    # Like a browser, HttpUrl makes a host of nearly anything: of 3000, the address 0.0.11.184.
    is_host = HOST.fullmatch(url.host or "") or IP_ADDRESS.fullmatch(typed.hostname or "")
    is_one_word = address != text and not re.search(r"[.:]|localhost", typed.hostname or "")
    if not is_host or is_one_word or typed.hostname in (None, "http", "https"):
        raise advice
    return urlsplit(str(url))
