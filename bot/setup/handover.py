"""From GitHub's one-time code to credentials on disk."""

import secrets
import threading

from bot.config.settings import Settings
from bot.github.registering import NewApp, convert_manifest, set_webhook_secret
from bot.setup import env_file
from bot.setup.form import Plan

DEFAULT_API_URL = Settings.model_fields["github_api_url"].default


class OtherAppChosen(Exception):
    """Set-up has ended with the App of another code."""


class Handover:
    """Safe to repeat: what GitHub gave is remembered, so a failed write loses no key."""

    def __init__(self) -> None:
        self.finished: NewApp | None = None
        self._received: dict[tuple[str, str], NewApp] = {}
        self._spare_secret = secrets.token_hex(32)
        self._turn = threading.Lock()

    def rehearse(self) -> None:
        with self._turn:  # it rewrites the file, which must not undo another tab's success
            env_file.check_writable()

    def complete(self, plan: Plan, code: str) -> NewApp:
        with self._turn:
            if self.finished is None:
                if (plan.api_url, code) not in self._received:
                    env_file.check_writable()
                    self._received[plan.api_url, code] = convert_manifest(plan.api_url, code)
                self._keep(plan, self._received[plan.api_url, code])
                self.finished = self._received[plan.api_url, code]
            if self.finished is not self._received.get((plan.api_url, code)):
                raise OtherAppChosen
            return self.finished

    def _keep(self, plan: Plan, new: NewApp) -> None:
        secret = new.webhook_secret.get_secret_value() if new.webhook_secret else self._spare_secret
        settings = {
            "ARK_APP_ID": str(new.id),
            "ARK_PRIVATE_KEY": new.pem.get_secret_value(),
            "ARK_WEBHOOK_SECRET": secret,
            **plan.reviewer,
        }
        if plan.api_url != DEFAULT_API_URL:
            settings["ARK_GITHUB_API_URL"] = plan.api_url
        env_file.store(settings)
        if not new.webhook_secret:  # GitHub's schema allows that, and ARK takes nothing unsigned
            set_webhook_secret(plan.api_url, new, secret)
