"""The comment's phrases and advice, which are Markdown, for a page."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from functools import cache, lru_cache
from typing import Any

from markdown_it import MarkdownIt
from markupsafe import Markup

from classifiers.patterns import Pattern
from classifiers.values import Language, Observation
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
        # A report gives the same advice hundreds of times.
        self.advice, self.causes = cache(self._advice), cache(self._causes)

    def __call__(self, key: str, /, **values: object) -> Phrase:
        plain = {k: v.markdown if isinstance(v, Phrase) else v for k, v in values.items()}
        return Phrase(self._say(key, **plain))

    def _advice(self, pattern: str, *details: Any) -> dict[str, Phrase]:
        advice = self._say.advice(pattern, *details)
        return {part.name: Phrase(getattr(advice, part.name)) for part in fields(advice)}

    def _causes(self, pattern: str) -> Phrase | None:
        causes = self._say.causes(pattern)
        return self("comment.causes", causes=causes) if causes else None

    def observation(self, observation: Observation) -> Phrase:
        return Phrase(self._say.observation(observation))


@lru_cache(4096)
def _html(markdown: str) -> str:
    return str(_MARKDOWN.renderInline(str(markdown)))
