"""`app.yml`: what the App asks of GitHub."""

from pathlib import Path

import yaml
from pydantic import BaseModel, ConfigDict

_PACKAGE = Path(__file__).parents[1]


class Manifest(BaseModel):
    # Fields that ARK does not read still go to GitHub.
    model_config = ConfigDict(frozen=True, extra="allow")

    name: str
    default_permissions: dict[str, str]
    default_events: tuple[str, ...]


def load_manifest() -> Manifest:
    in_wheel, in_checkout = _PACKAGE / "app.yml", _PACKAGE.parent / "app.yml"
    file = in_wheel if in_wheel.exists() else in_checkout
    return Manifest.model_validate(yaml.safe_load(file.read_bytes()))
