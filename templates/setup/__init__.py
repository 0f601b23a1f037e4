"""The set-up pages: HTML with no script and no outside resource."""

import base64
import hashlib
from importlib.resources import files

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

__all__ = ["STYLE_SOURCE", "render_page"]

_STYLE = (files(__name__) / "style.css").read_text("utf-8")
_JINJA = Environment(
    loader=PackageLoader(__name__, "."),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)

# Admits the pages' one style sheet to a Content-Security-Policy.
STYLE_SOURCE = f"'sha256-{base64.b64encode(hashlib.sha256(_STYLE.encode()).digest()).decode()}'"


def render_page(name: str, /, **values: object) -> str:
    return _JINJA.get_template(f"{name}.html.j2").render(style=Markup(_STYLE), **values)
