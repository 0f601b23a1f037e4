"""The comment's phrases and advice, which are Markdown, for a page."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from functools import lru_cache

from markdown_it import MarkdownIt
from markupsafe import Markup

from classifiers.patterns import Pattern
from classifiers.values import Finding, Language, Observation
from templates.wording import Wording

_MARKDOWN = MarkdownIt("zero").enable(["backticks", "emphasis", "escape", "link"])


@dataclass(frozen=True, slots=True)
class Phrase:
    """Markdown may hold a report's `<script>` in a code span, so no page sees it unrendered."""

    markdown: Markup

    def __html__(self) -> str:
        return _html(self.markdown)

    def __bool__(self) -> bool:
        return bool(self.markdown)


class PageWording:
    def __init__(self, language: Language, taxonomy: Mapping[str, Pattern]) -> None:
        self.language = language
        self._say = Wording(language, taxonomy)

    def __call__(self, key: str, /, **values: object) -> Phrase:
        plain = {k: v.markdown if isinstance(v, Phrase) else v for k, v in values.items()}
        return Phrase(self._say(key, **plain))

    def advice(self, on: Finding | str) -> dict[str, Phrase]:
        """On a finding, or on a pattern in general."""
        if isinstance(on, Finding):
            advice = self._say.advice(on.pattern, on.variant, on.particulars)
        else:
            advice = self._say.advice(on)
        return {part.name: Phrase(getattr(advice, part.name)) for part in fields(advice)}

    def observation(self, observation: Observation) -> Phrase:
        return Phrase(self._say.observation(observation))


@lru_cache(4096)
def _html(markdown: str) -> str:
    return str(_MARKDOWN.renderInline(str(markdown)))
