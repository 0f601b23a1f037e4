"""The operator's settings, from the environment and from `.env`."""

import os
from pathlib import Path
from typing import Annotated, Any

from pydantic import AfterValidator, Field, HttpUrl, SecretStr, ValidationError, field_validator
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from bot.errors import UserError

ENV_FILE = Path(".env")
_NO_ENV_FILE = "ARK_NO_ENV_FILE"

GITHUB_DOWNLOAD_HOSTS = (
    "github.com",
    "*.github.com",
    "*.githubusercontent.com",
    "github-production-repository-file-5c1aeb.s3.amazonaws.com",
    "productionresultssa*.blob.core.windows.net",
)

Url = Annotated[str, AfterValidator(lambda url: str(HttpUrl(url)).rstrip("/"))]


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix="ARK_",
        env_file=ENV_FILE,
        env_file_encoding="utf-8-sig",
        env_ignore_empty=True,
        extra="ignore",
        frozen=True,
    )

    app_id: int | None = None
    private_key: SecretStr | None = None
    private_key_path: Path | None = None
    webhook_secret: SecretStr | None = None
    github_api_url: Url = "https://api.github.com"
    database_url: SecretStr = SecretStr("sqlite:///ark.db")
    host: str = "127.0.0.1"
    port: int = Field(default=3000, ge=0, le=65535)
    download_hosts: Annotated[tuple[str, ...], NoDecode] = GITHUB_DOWNLOAD_HOSTS
    casebook_path: Path | None = None
    weights_path: Path | None = None
    reviewer_url: Url | None = None
    reviewer_model: str | None = None
    reviewer_api_key: SecretStr | None = None
    reviewer_daily_cap: int = Field(default=500, ge=0)
    reviewer_max_tokens: int = Field(default=8192, gt=0)
    reviewer_timeout: float = Field(default=60, gt=0)
    github_token: SecretStr | None = Field(default=None, validation_alias="GITHUB_TOKEN")

    @field_validator("download_hosts", mode="before")
    @classmethod
    def _split_hosts(cls, hosts: object) -> object:
        return hosts.replace(",", " ").lower().split() if isinstance(hosts, str) else hosts

    @property
    def github_web_url(self) -> str:
        """Where people browse the GitHub that `github_api_url` belongs to."""
        if self.github_api_url.endswith("/api/v3"):
            return self.github_api_url.removesuffix("/api/v3")
        return self.github_api_url.replace("://api.", "://", 1)


def ignore_env_file() -> None:
    """From now on, in this process and in those that it starts."""
    os.environ[_NO_ENV_FILE] = "1"


def load_settings(**overrides: Any) -> Settings:
    try:
        return Settings(_env_file=None if _NO_ENV_FILE in os.environ else ENV_FILE, **overrides)
    except ValidationError as error:
        # Pydantic's own message repeats the value, which may be a secret.
        problems = (f"ARK_{str(p['loc'][0]).upper()}: {p['msg']}" for p in error.errors())
        raise UserError("; ".join(problems)) from None
    except OSError as error:
        raise UserError(
            f"Cannot read {ENV_FILE}: {error.strerror}. Run this as the user of `ark serve`."
        ) from None
    except UnicodeDecodeError:
        raise UserError(f"{ENV_FILE} is not UTF-8 text. Save it as UTF-8.") from None
