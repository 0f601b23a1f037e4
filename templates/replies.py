"""ARK's short answers to commands, and its report of a bad configuration."""

from collections.abc import Mapping, Sequence

from markupsafe import Markup

from classifiers.patterns import PATTERNS, Pattern
from classifiers.values import Language
from templates.escaping import linked
from templates.wording import Wording


def render_help(language: Language, taxonomy: Mapping[str, Pattern] = PATTERNS) -> str:
    return Wording(language, taxonomy).page("help")


def render_reply(language: Language, key: str, **values: object) -> str:
    """A phrase of the table `reply`. Text among the `values` is shown as code."""
    return f"{Wording(language)(f'reply.{key}', **values)}\n"


def render_pointer(language: Language, url: str) -> str:
    """Leads to the updated diagnosis, the comment at `url` further up the same thread."""
    link = linked(Wording(language)("reply.pointer-text"), url)
    return render_reply(language, "pointer", link=link)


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
