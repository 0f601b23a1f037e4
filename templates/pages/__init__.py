"""The health report, one incident's report and the check-up page. Each is one file of HTML."""

import base64
import hashlib
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from classifiers.digest.health import Health
from classifiers.patterns import FAMILIES, Pattern
from classifiers.text.masking import mask_title
from classifiers.values import Examination, Language
from templates.comment import findings_shown, quotes_shown
from templates.escaping import one_line
from templates.pages.places import Places, dots, position
from templates.pages.wording import PageWording

_JINJA = Environment(
    loader=PackageLoader(__name__, "."),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)


@dataclass(frozen=True, slots=True)
class Checkup:
    """What the check-up page shows."""

    language: Language
    examples: Sequence[str]
    limits: Mapping[str, int]  # in bytes, of the "text" and of the "logs"
    reviewer: str | None  # the host that would receive the text
    review: bool = True
    chosen: Language | None = None  # by the reader, rather than by the browser or the report
    text: str = ""
    example_log: str | None = None
    problem: str | None = None  # the name of a phrase
    title: str = ""
    examination: Examination | None = None


def render_report(health: Health, language: Language) -> str:
    groups = {case: group for group in health.recurring for case in group.cases}
    places = Places(health.trackers)
    return _page("report", language, health.taxonomy, health=health, groups=groups, places=places)


def render_incident(title: str, examination: Examination, language: Language) -> str:
    return _page("incident", language, examination.taxonomy, title=title, examination=examination)


def render_checkup(checkup: Checkup) -> str:
    examination, language = checkup.examination, checkup.language
    # The file to save travels inside the page, since the server keeps nothing.
    saved = render_incident(checkup.title, examination, language) if examination else ""
    return _page(
        "checkup",
        language,
        examination.taxonomy if examination else {},
        checkup=checkup,
        saved=f"data:text/html;charset=utf-8;base64,{_base64(saved.encode())}",
    )


def _page(name: str, language: Language, taxonomy: Mapping[str, Pattern], **values: object) -> str:
    style, script = _asset("style.css"), _asset(f"{name}.js")
    own = "'self'" if name == "checkup" else "'none'"
    policy = (
        f"default-src 'none'; style-src {_digest(style)}; script-src {_digest(script)}; "
        f"img-src data:; base-uri 'none'; form-action {own}; connect-src {own}"
    )
    say = PageWording(language, taxonomy)
    return _JINJA.get_template(f"{name}.html.j2").render(
        {"places": Places({})} | values,
        page=name,
        say=say,
        style=style,
        script=script,
        policy=policy,
    )


@cache
def _asset(name: str) -> Markup:
    file = files(__name__) / name
    return Markup(file.read_text("utf-8") if file.is_file() else "")


def _digest(source: str) -> str:
    return f"'sha256-{_base64(hashlib.sha256(source.encode()).digest())}'"


def _base64(data: bytes) -> str:
    return base64.b64encode(data).decode()


def _with_code(text: str, limit: int) -> Markup:
    """One line of a report, with the code spans that GitHub would show."""
    escaped = str(escape(one_line(text, limit)))
    return Markup(re.sub(r"`([^`]+)`", r"<code>\1</code>", escaped))


_JINJA.globals.update(
    findings_shown=findings_shown, quotes_shown=quotes_shown, position=position, dots=dots
)
_JINJA.filters.update(
    headline=lambda title: _with_code(mask_title(title), 200),
    with_code=_with_code,
    one_line=one_line,
    figure="{:,}".format,
    colour=lambda family: f"family-{FAMILIES.index(family)}" if family in FAMILIES else "",
)
