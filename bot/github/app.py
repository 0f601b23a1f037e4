"""GitHub as the App: its identity, installations, tokens and webhook deliveries."""

import threading
import time
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property
from typing import Any, cast

from githubkit import AppAuthStrategy
from githubkit.auth.app import AppAuth

from bot.github import errors
from bot.github.connection import Api, Connection, Credential
from bot.github.models import Delivery, Installation, Registration, RepositoryDetails

TOKEN_MARGIN_SECONDS = 120


@dataclass(frozen=True)
class _AppKey(Credential):
    auth: AppAuth

    def token(self) -> str:
        return self.auth.get_jwt()


class _InstallationToken:
    """githubkit's own cache keeps a revoked token, and mints one for each concurrent caller."""

    def __init__(self, app: Api, installation_id: int) -> None:
        self._app = app
        self._path = f"/app/installations/{installation_id}/access_tokens"
        self._lock = threading.Lock()
        self._token: str | None = None
        self._expires_at = 0.0

    def token(self) -> str | None:
        with self._lock:
            if self._token is None or time.time() > self._expires_at - TOKEN_MARGIN_SECONDS:
                try:
                    minted = self._app.write("POST", self._path)
                except errors.NotFound as error:
                    raise errors.Uninstalled(str(error)) from None
                self._token = minted["token"]
                self._expires_at = datetime.fromisoformat(minted["expires_at"]).timestamp()
            return self._token

    def reject(self, token: str | None) -> bool:
        with self._lock:
            if self._token == token:
                self._token = None
        return True


class App:
    def __init__(self, connection: Connection, app_id: int, private_key: str) -> None:
        auth = AppAuthStrategy(app_id, private_key).get_auth_flow(connection.kit)
        self.api = Api(connection, _AppKey(cast(AppAuth, auth)))
        self._tokens: dict[int, _InstallationToken] = {}

    @cached_property
    def login(self) -> str:
        """The author of everything that the App writes."""
        return f"{self.registration().slug}[bot]"

    def registration(self) -> Registration:
        return Registration.model_validate(self.api.get("/app"))

    def installation(self, installation_id: int) -> Api:
        fresh = _InstallationToken(self.api, installation_id)
        return Api(self.api.connection, self._tokens.setdefault(installation_id, fresh))

    def forget_token(self, installation_id: int) -> None:
        self._tokens.pop(installation_id, None)

    def installations(self) -> Iterator[Installation]:
        return self.api.each(Installation, "/app/installations")

    def installation_of(self, full_name: str) -> Installation:
        api = replace(self.api, follow_moves=True)
        return Installation.model_validate(api.get(f"/repos/{full_name}/installation"))

    def deliveries(self) -> Iterator[Delivery]:
        """Newest first, whatever their outcome: a time-out has no status code to filter by."""
        return self.api.each(Delivery, "/app/hook/deliveries")

    def payload(self, delivery: Delivery) -> Any:
        return self.api.get(f"/app/hook/deliveries/{delivery.id}")["request"]["payload"]


def granted_repositories(installation: Api) -> list[RepositoryDetails]:
    return [
        RepositoryDetails.model_validate(repository)
        for page in installation.pages("/installation/repositories")
        for repository in page["repositories"]
    ]
