"""The App's registration on GitHub: collecting a new one, and reading how one is set up."""

from contextlib import closing
from urllib.parse import quote

from pydantic import SecretStr, ValidationError

from bot.github import errors
from bot.github.app import App
from bot.github.connection import Api, Connection, FixedToken
from bot.github.models import Body, Model


class NewApp(Model):
    id: int
    html_url: str
    pem: SecretStr
    webhook_secret: SecretStr | None = None

    @property
    def installation_url(self) -> str:
        return f"{self.html_url}/installations/new"


class WebhookConfig(Model):
    url: Body = ""
    content_type: Body = "form"
    secret: SecretStr | None = None  # GitHub masks it, so it only shows that there is one
    insecure_ssl: float = 0


def convert_manifest(api_url: str, code: str) -> NewApp:
    """GitHub answers once for each code."""
    escaped = quote(code, safe="")
    with closing(Connection(api_url)) as connection:
        try:
            answer = Api(connection, FixedToken()).write(
                "POST", f"/app-manifests/{escaped}/conversions"
            )
            return NewApp.model_validate(answer)
        except errors.GitHubError as error:
            # An unused code is as good as the key.
            raise type(error)(str(error).replace(f"/{code}/", "/…/"), error.wait) from None
        except ValidationError:
            raise errors.GitHubError("The answer held no App") from None


def set_webhook_secret(api_url: str, new: NewApp, secret: str) -> None:
    with closing(Connection(api_url)) as connection:
        app = App(connection, new.id, new.pem.get_secret_value())
        app.api.write("PATCH", "/app/hook/config", {"secret": secret})


def webhook_config(app: App) -> WebhookConfig:
    return WebhookConfig.model_validate(app.api.get("/app/hook/config"))


def retirement(app: App) -> str | None:
    """What GitHub announces about the version of its API that ARK speaks, if anything."""
    headers = app.api.call("GET", "/app").headers
    announced = [
        f"{name}: {headers[name]}" for name in ("Deprecation", "Sunset") if name in headers
    ]
    return "; ".join(announced) or None
