"""What a comment's commands amount to, given who typed them. Pure, like `decisions`."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from difflib import get_close_matches

from bot.github.commands import COMMANDS, Command
from classifiers.digest.week import Week
from classifiers.patterns import PATTERNS
from classifiers.values import Language, Verdict
from templates import replies

FOR_MAINTAINERS = frozenset({"confirm", "dismiss", "set", "digest"})


@dataclass
class Request:
    diagnose: bool = False
    verdict: Verdict | None = None
    patterns: tuple[str, ...] = ()  # from `set`; otherwise the verdict is on what ARK found
    digest: bool = False
    week: Week | None = None
    help: bool = False
    hint: str | None = None  # at most one, for the first thing that was wrong

    @property
    def understood(self) -> bool:
        return self.diagnose or self.digest or self.help or self.verdict is not None


def needs_permission_check(commands: Sequence[Command], *, is_reporter: bool) -> bool:
    names = {command.name for command in commands}
    return bool(names & FOR_MAINTAINERS) or ("diagnose" in names and not is_reporter)


def interpret(
    commands: Sequence[Command], language: Language, *, is_reporter: bool, may_triage: bool
) -> Request:
    request = Request()
    for command in commands:
        if command.name not in COMMANDS:
            hint = replies.render_unknown_command(language, _closest(command.name, COMMANDS))
        elif not may_triage and needs_permission_check([command], is_reporter=is_reporter):
            hint = replies.render_not_allowed(language, command.name)
        else:
            hint = _add(request, command, language)
        request.hint = request.hint or hint
    return request


def _add(request: Request, command: Command, language: Language) -> str:
    """Returns a hint if the command's arguments are wrong, and nothing otherwise."""
    match command.name:
        case "diagnose":
            request.diagnose = True
        case "help":
            request.help = True
        case "confirm":
            request.verdict = "confirmed"
        case "dismiss":
            request.verdict, request.patterns = "dismissed", ()
        case "set":
            unknown = [word for word in command.arguments if word not in PATTERNS]
            if unknown or not command.arguments:
                guess = _closest("-".join(unknown[:2]), PATTERNS) if unknown else None
                return replies.render_unknown_pattern(language, guess)
            request.verdict = "confirmed"
            request.patterns = tuple(dict.fromkeys(command.arguments))
        case "digest":
            # Anything that does not start with a digit is courtesy, as in "/ark digest please".
            week = next((word for word in command.arguments if re.match(r"w?\d", word)), None)
            try:
                request.week = Week.parse(week.upper()) if week else None
            except ValueError:
                return replies.render_bad_week(language)
            request.digest = True
    return ""


def _closest(word: str, choices: Collection[str]) -> str | None:
    return next(iter(get_close_matches(word[:100], choices, n=1)), None)
