"""ARK's short answers to commands, and its report of a bad configuration."""

from collections.abc import Sequence

from markupsafe import Markup

from classifiers.values import Language
from templates.links import same_thread
from templates.wording import Wording


def render_help(language: Language) -> str:
    return Wording(language).page("help")


def render_unknown_command(language: Language, suggestion: str | None) -> str:
    """`suggestion` is a command's name, such as "diagnose"."""
    return _reply(language, "unknown-command", suggestion=suggestion and _command(suggestion))


def render_unknown_pattern(language: Language, suggestion: str | None) -> str:
    """Also answers a `/ark set` that names no pattern."""
    return _reply(language, "unknown-pattern", suggestion=suggestion)


def render_not_allowed(language: Language, command: str) -> str:
    """`command` is a command's name, such as "confirm"."""
    key = "not-allowed-to-diagnose" if command == "diagnose" else "not-allowed"
    return _reply(language, key, command=_command(command))


def render_rate_limited(language: Language) -> str:
    return _reply(language, "rate-limited")


def render_nothing_to_confirm(language: Language) -> str:
    return _reply(language, "nothing-to-confirm")


def render_bad_week(language: Language) -> str:
    return _reply(language, "bad-week")


def render_pointer(language: Language, url: str) -> str:
    """Leads to the updated diagnosis, the comment at `url` further up the same thread."""
    link = same_thread(Wording(language)("reply.pointer-text"), url)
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


def _command(name: str) -> str:
    return f"/ark {name}"


def _reply(language: Language, key: str, **values: object) -> str:
    return f"{Wording(language)(f'reply.{key}', **values)}\n"
