"""Renders Markdown in one language: a shared layout, that language's phrases and its advice.

Each phrase is a Jinja template of Markdown, and every language has the same keys. Commands stand
only inside code spans, so that ARK's own text never triggers it. In Chinese, keep a space after
`：**` and `。**`: Markdown ends bold text only before one.
"""

import re
import tomllib
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, fields
from functools import cache
from importlib.resources import files
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined, Template
from markupsafe import Markup

from classifiers.explanation.variants import variants_of
from classifiers.patterns import PATTERNS, Pattern, TeamAdvice
from classifiers.text.masking import mask_title
from classifiers.values import Language, Observation, Particulars
from templates.escaping import code, linked, prose


def _inert(value: object) -> object:
    """Any string that a template prints is a code span, unless it is already Markdown of ours."""
    return code(value) if isinstance(value, str) and not isinstance(value, Markup) else value


_JINJA = Environment(
    loader=PackageLoader("templates", "."),
    autoescape=True,
    finalize=_inert,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
# GitHub breaks a comment at every newline; a terminal or a .md file needs two spaces before it.
_JINJA.globals.update(linked=linked, line_break=Markup("  "))
_JINJA.filters.update(
    code=code,
    prose=prose,
    issue_title=lambda title, limit=120: prose(mask_title(title), limit),
    figure=lambda number: Markup(f"{number:,}"),
)
_NO_PARTICULARS = Particulars()
_NOTHING = Markup()
_LONGEST_ADVICE = 1000


@dataclass(frozen=True, slots=True)
class Advice:
    """What templates/advice/LANGUAGE/PATTERN.toml sets, or a team in its ark.yml."""

    name: Markup
    check: Markup
    cause: Markup = _NOTHING  # the variant's name
    hypothesis: Markup = _NOTHING
    stopgap: Markup = _NOTHING
    fix: Markup = _NOTHING
    prevention: Markup = _NOTHING
    common_fix: Markup = _NOTHING  # the lasting fix in one sentence, for the digest
    decisive: Markup = _NOTHING  # the log or command output that would show the pattern
    leftover: Markup = _NOTHING  # the chain's second step, where "left behind" would not fit
    runbook: Markup = _NOTHING


@dataclass(frozen=True, slots=True)
class Wording:
    language: Language
    taxonomy: Mapping[str, Pattern] = field(default_factory=lambda: PATTERNS)

    def __call__(self, key: str, /, **values: object) -> Markup:
        """The phrase `table.name` of a file in templates/phrases/LANGUAGE/, filled in."""
        table, name = key.split(".")
        return Markup(_template(_phrases(self.language)[table][name]).render(say=self, **values))

    def advice(
        self, pattern: str, variant: str | None = None, particulars: Particulars = _NO_PARTICULARS
    ) -> Advice:
        """The variant's advice, and the pattern's general advice where the variant has none."""
        if team := self.taxonomy[pattern].team:
            return self._team_advice(team)
        general = _advice(self.language, pattern)
        parts = general | general.get("variants", {}).get(variant, {})
        # Only a number ever stands in a command that a reader may paste into a shell.
        pid = int(particulars.pid) if particulars.pid else Markup("PID")
        values = asdict(particulars) | {"pid": pid}
        texts = {part.name: parts[part.name] for part in fields(Advice) if part.name in parts}
        return Advice(
            **{key: Markup(_template(text).render(values)) for key, text in texts.items()}
        )

    def causes(self, pattern: str) -> list[Markup]:
        """The names of a pattern's variants."""
        return [self.advice(pattern, variant).cause for variant in variants_of(pattern)]

    def observation(self, observation: Observation) -> Markup:
        return self(
            f"observation.{observation.kind}",
            count=observation.count,
            subject=observation.subject,
            trigger=observation.trigger,
            span=self._duration(observation.seconds),
            gap=self._duration(observation.gap_seconds),
        )

    def page(self, layout: str, /, **values: object) -> str:
        text = _JINJA.get_template(f"layouts/{layout}.md.j2").render(say=self, **values)
        return re.sub(r"\n{3,}", "\n\n", text).strip() + "\n"

    def _team_advice(self, team: TeamAdvice) -> Advice:
        """Never a template, and never at the start of a line."""
        fix = prose(team.fix or "", _LONGEST_ADVICE)
        return Advice(
            name=prose(team.name.replace("|", "/")),  # it stands in tables too
            check=prose(team.check, _LONGEST_ADVICE),
            fix=fix,
            common_fix=fix,
            runbook=linked(self("advice.runbook"), team.link) if team.link else _NOTHING,
        )

    def _duration(self, seconds: float | None) -> Markup | None:
        """A length of time, rounded as a person would say it."""
        if not seconds:
            return None
        for unit, length, least in (("days", 86_400, 2), ("hours", 3600, 1), ("minutes", 60, 2)):
            if seconds >= least * length:
                return self(f"duration.{unit}", amount=_rounded(seconds / length))
        if seconds >= 1:
            return self("duration.seconds", amount=_rounded(seconds))
        return self("duration.milliseconds", amount=max(1, round(seconds * 1000)))


def _rounded(amount: float) -> Markup:
    return Markup(f"{round(amount, 1 if amount < 10 else 0):g}")


@cache
def _phrases(language: Language) -> dict[str, dict[str, str]]:
    topics = (files("templates") / "phrases" / language).iterdir()
    texts = (topic.read_text("utf-8") for topic in topics if topic.name.endswith(".toml"))
    return tomllib.loads("\n".join(texts))  # as one document, so that no table is defined twice


@cache
def _advice(language: Language, pattern: str) -> dict[str, Any]:
    file = files("templates") / "advice" / language / f"{pattern}.toml"
    return tomllib.loads(file.read_text("utf-8"))


@cache
def _template(text: str) -> Template:
    return _JINJA.from_string(text)
