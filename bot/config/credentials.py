"""The App's three secrets, checked before anything depends on them."""

from dataclasses import dataclass, field
from typing import Self

from cryptography.hazmat.primitives.asymmetric.rsa import RSAPrivateKey
from cryptography.hazmat.primitives.serialization import load_pem_private_key

from bot.config.settings import Settings
from bot.errors import UserError


@dataclass(frozen=True)
class Credentials:
    app_id: int
    private_key: str = field(repr=False)
    webhook_secret: str = field(repr=False)

    @classmethod
    def from_settings(cls, settings: Settings) -> Self | None:
        """None if none of them is set, as before the App is registered."""
        key = _private_key(settings)
        given = {
            "ARK_APP_ID": settings.app_id,
            "ARK_PRIVATE_KEY or ARK_PRIVATE_KEY_PATH": key,
            "ARK_WEBHOOK_SECRET": settings.webhook_secret,
        }
        if not any(given.values()):
            return None
        if not (settings.app_id and key and settings.webhook_secret):
            missing = ", and ".join(name for name, value in given.items() if not value)
            raise UserError(f"The App's credentials are incomplete. Set {missing}.")
        return cls(settings.app_id, key, settings.webhook_secret.get_secret_value())


def _private_key(settings: Settings) -> str | None:
    if settings.private_key:
        # Hosts that take only one line make people write the line breaks out.
        name, pem = "ARK_PRIVATE_KEY", settings.private_key.get_secret_value().replace("\\n", "\n")
    elif settings.private_key_path:
        name, path = "ARK_PRIVATE_KEY_PATH", settings.private_key_path.expanduser()
        try:
            pem = path.read_text(encoding="utf-8-sig", errors="replace")
        except OSError as error:
            # Not the path itself: people paste the key into this setting.
            raise UserError(f"Cannot read the file in {name}: {error.strerror}.") from None
    else:
        return None
    try:
        if isinstance(load_pem_private_key(pem.encode(), password=None), RSAPrivateKey):
            return pem
    except (ValueError, TypeError):
        pass
    raise UserError(f"{name} holds no RSA private key. Use the whole .pem file that GitHub gave.")
