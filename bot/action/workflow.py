"""What the runner tells a step, and what a step tells the runner."""

import json
import os
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from bot.action.gate import SWEEPS
from bot.config.settings import Settings, ignore_env_file, load_settings
from bot.errors import UserError
from bot.github.models import FULL_NAME

NEEDED = ("GITHUB_EVENT_NAME", "GITHUB_EVENT_PATH", "GITHUB_REPOSITORY", "GITHUB_TOKEN")


@dataclass(frozen=True)
class Workflow:
    event: str
    payload: dict[str, Any]
    full_name: str
    settings: Settings
    dry_run: bool
    app_logins: frozenset[str]

    @property
    def is_sweep(self) -> bool:
        return self.event in SWEEPS

    @property
    def token(self) -> str:
        token = self.settings.github_token
        return token.get_secret_value().strip() if token else ""


def read_workflow(*, dry_run: bool, app_login: str) -> Workflow:
    if missing := [name for name in NEEDED if not os.environ.get(name)]:
        raise UserError(f"`ark action` is a workflow's step, and needs {', '.join(missing)}.")
    full_name = os.environ["GITHUB_REPOSITORY"]
    if not re.fullmatch(FULL_NAME, full_name):
        raise UserError("GITHUB_REPOSITORY must look like owner/repo.")
    payload = _payload(Path(os.environ["GITHUB_EVENT_PATH"]))
    inputs = payload.get("inputs") or {}
    # In the payload, a ticked box is the text "true".
    ticked = any(str(inputs.get(name)).lower() == "true" for name in ("dry-run", "dry_run"))
    api_url = os.environ.get("GITHUB_API_URL")
    # The working directory may be a checkout, whose `.env` is the project's and not ARK's.
    ignore_env_file()
    settings = load_settings(**({"github_api_url": api_url} if api_url else {}))
    slugs = (name.removesuffix("[bot]") for name in app_login.replace(",", " ").split())
    logins = frozenset(f"{slug}[bot]" for slug in slugs)
    event = os.environ["GITHUB_EVENT_NAME"]
    return Workflow(event, payload, full_name, settings, dry_run or ticked, logins)


def annotate(level: Literal["warning", "error"], message: str) -> None:
    """The only thing that `ark action` prints. Never for words that others wrote."""
    escaped = message.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")
    print(f"::{level} title=ARK::{escaped}")


def append(variable: Literal["GITHUB_OUTPUT", "GITHUB_STEP_SUMMARY"], text: str) -> None:
    if path := os.environ.get(variable):
        with Path(path).open("a", encoding="utf-8", errors="replace") as file:
            file.write(f"{text}\n")


def _payload(path: Path) -> dict[str, Any]:
    try:
        payload = json.loads(path.read_bytes())
    except OSError as error:
        raise UserError(f"Cannot read GITHUB_EVENT_PATH: {error.strerror}.") from None
    except ValueError:
        payload = None
    if not isinstance(payload, dict):
        raise UserError("GITHUB_EVENT_PATH does not hold a JSON object.")
    return payload
