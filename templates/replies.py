"""ARK's short answers to commands, and its report of a bad configuration."""

from collections.abc import Mapping, Sequence

from markupsafe import Markup

from classifiers.patterns import PATTERNS, Pattern
from classifiers.values import Language
from templates.escaping import linked
from templates.wording import Wording


def render_help(language: Language, taxonomy: Mapping[str, Pattern] = PATTERNS) -> str:
    return Wording(language, taxonomy).page("help")


def render_unknown_command(language: Language, suggestion: str | None) -> str:
    """`suggestion` is a command's name, such as "diagnose"."""
    return _reply(language, "unknown-command", suggestion=suggestion and _command(suggestion))


def render_unknown_pattern(
    language: Language, suggestion: str | None, taxonomy: Mapping[str, Pattern] = PATTERNS
) -> str:
    """Also answers a `/ark set` that names no pattern."""
    return _reply(language, "unknown-pattern", suggestion=suggestion, taxonomy=taxonomy)


def render_not_allowed(language: Language, command: str, *, reporter_may: bool = False) -> str:
    """`command` is a command's name, such as "confirm"."""
    key = "not-for-bystanders" if reporter_may else "not-allowed"
    return _reply(language, key, command=_command(command))


def render_no_check(language: Language, *, overruled: bool) -> str:
    """To a reporter whose `/ark confirm` or `/ark dismiss` answers nothing."""
    return _reply(language, "overruled" if overruled else "no-check")


def render_backlog(language: Language, count: int, per_hour: int, *, is_indexed: bool) -> str:
    return _reply(language, "backlog", count=count, per_hour=per_hour, is_indexed=is_indexed)


def render_rate_limited(language: Language) -> str:
    return _reply(language, "rate-limited")


def render_nothing_to_confirm(language: Language) -> str:
    return _reply(language, "nothing-to-confirm")


def render_bad_week(language: Language) -> str:
    return _reply(language, "bad-week")


def render_pointer(language: Language, url: str) -> str:
    """Leads to the updated diagnosis, the comment at `url` further up the same thread."""
    link = linked(Wording(language)("reply.pointer-text"), url)
    return _reply(language, "pointer", link=link)


def render_config_problems(
    language: Language,
    problems: Sequence[tuple[int | None, str]],
    *,
    path: str = ".github/ark.yml",
    cautious: bool = False,
) -> tuple[str, str]:
    """The title and body of the issue about a bad file. A problem is (line, message).

    ARK is `cautious` while it has no good configuration to fall back on.
    """
    say = Wording(language)
    body = say.page("config_problems", problems=problems, path=path, cautious=cautious)
    return str(say("config.title", path=Markup(path))), body


def render_config_mended(language: Language) -> str:
    return Wording(language)("config.mended")


def _command(name: str) -> str:
    return f"/ark {name}"


def _reply(language: Language, key: str, **values: object) -> str:
    return f"{Wording(language)(f'reply.{key}', **values)}\n"
