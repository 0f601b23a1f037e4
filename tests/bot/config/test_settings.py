from pathlib import Path

import pytest

from bot.config.credentials import Credentials
from bot.config.settings import load_settings
from bot.errors import UserError


@pytest.mark.parametrize(
    ("api", "web"),
    [
        ("https://api.github.com/", "https://github.com"),
        ("https://git.example/api/v3", "https://git.example"),
        ("https://api.acme.ghe.com", "https://acme.ghe.com"),
    ],
)
def test_the_web_address_follows_from_the_api(monkeypatch, api, web):
    monkeypatch.setenv("ARK_GITHUB_API_URL", api)
    assert load_settings().github_web_url == web


def test_an_env_file_saved_on_windows_with_a_one_line_key(github):
    key = github.private_key.replace("\n", "\\n")
    lines = ["ARK_APP_ID = 12", f"ARK_PRIVATE_KEY={key}", 'ARK_WEBHOOK_SECRET="a b"', "ARK_PORT="]
    Path(".env").write_bytes("\r\n".join(lines).encode("utf-8-sig"))
    assert Credentials.from_settings(load_settings()) == Credentials(12, github.private_key, "a b")


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"ARK_APP_ID": "s3cret"}, "ARK_APP_ID"),
        ({"ARK_PORT": "99999"}, "ARK_PORT"),
        ({"ARK_GITHUB_API_URL": "s3cret"}, "ARK_GITHUB_API_URL"),
        ({"ARK_APP_ID": "1"}, "ARK_WEBHOOK_SECRET"),
        ({"ARK_PRIVATE_KEY": "s3cret"}, "no RSA private key"),
        ({"ARK_PRIVATE_KEY_PATH": "s3cret"}, "Cannot read"),
    ],
)
def test_a_bad_setting_is_named_but_not_repeated(monkeypatch, settings, message):
    for name, value in settings.items():
        monkeypatch.setenv(name, value)
    with pytest.raises(UserError, match=message) as refusal:
        Credentials.from_settings(load_settings())
    assert "s3cret" not in str(refusal.value)
