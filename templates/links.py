"""Links that leave no backlink on their target.

GitHub records a mention for every link to an issue, except through redirect.github.com, which
only github.com has. A link's text is never `#7`, which would be a reference of its own.
"""

import re
from dataclasses import dataclass

from markupsafe import Markup

from classifiers.values import Case, Tracker
from templates.escaping import code, linked
from templates.wording import Wording

_REDIRECT = "https://redirect.github.com"
_REPOSITORY = r"[\w-]{1,39}/(?!\.\.?(?:/|$))[\w.-]{1,100}"
_PUBLIC_URL = re.compile(
    rf"https?://(?:www\.|redirect\.)?github\.com/(?P<repository>{_REPOSITORY})"
    r"/(?P<section>issues|pull|discussions)/(?P<number>\d{1,10})(?:[/?#].*)?",
    re.ASCII,
)
_KINDS = {"issues": "issue", "pull": "pull", "discussions": "discussion"}
_SECTIONS = {kind: section for section, kind in _KINDS.items()}


@dataclass(frozen=True, slots=True)
class Links:
    tracker: Tracker | None
    say: Wording

    def local(self, number: int, kind: str = "issue", repository: str | None = None) -> Markup:
        """An issue or a pull request of the tracker, or of another `repository` on its host."""
        tracker = self.tracker
        name = repository or (tracker.full_name if tracker else "")
        if (
            tracker is None
            or tracker.web_url.rstrip("/") != "https://github.com"
            or not re.fullmatch(_REPOSITORY, name, re.ASCII)
        ):
            return self.say(f"link.{kind}", number=code(f"{repository or ''}#{number}", 160))
        text = self.say(f"link.{kind}", number=number)
        if repository:
            text = Markup(f"{code(repository, 140)} {text}")
        return linked(text, f"{_REDIRECT}/{name}/{_SECTIONS[kind]}/{number}")

    def case(self, case: Case) -> Markup:
        return self.local(case.number, case.kind, case.repository)

    def fix(self, case: Case) -> Markup | None:
        """The pull request that fixed an issue."""
        return self.local(case.fixed_by, "pull", case.repository) if case.fixed_by else None

    def outcome(self, case: Case) -> Markup:
        """How a closed issue ended, with its fix or its original."""
        if case.fixed_by is not None:
            return self.say("state.fixed", fix=self.fix(case))
        if case.duplicate_of is not None:
            original = self.local(case.duplicate_of, repository=case.repository)
            return self.say("state.closed-for", original=original)
        return self.say(
            "state.not-planned" if case.state_reason == "not_planned" else "state.closed"
        )

    def public(self, url: str, *, beside: str | None = None) -> Markup:
        """A casebook's address. Its repository is named, unless the address `beside` it did."""
        target = _PUBLIC_URL.fullmatch(url)
        if target is None:
            return code(url, 200)
        repository, section, number = target.groups()
        text = self.say(f"link.{_KINDS[section]}", number=int(number))
        named = _PUBLIC_URL.fullmatch(beside or "")
        if named is None or named["repository"] != repository:
            text = Markup(f"{code(repository, 140)} {text}")
        return linked(text, f"{_REDIRECT}/{repository}/{section}/{number}")
