"""What a comment's commands amount to, given who typed them."""

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from difflib import get_close_matches

from bot.github.commands import COMMANDS, Command
from classifiers.digest.week import Week
from classifiers.patterns import Pattern
from classifiers.values import Language, Verdict
from templates.replies import render_reply

FOR_THE_REPORTER_TOO = ("diagnose", "related")
VERDICTS: dict[str, Verdict] = {"confirm": "confirmed", "dismiss": "dismissed"}


@dataclass
class Request:
    diagnose: bool = False
    related: bool = False
    verdict: Verdict | None = None
    patterns: tuple[str, ...] = ()  # from `set`; otherwise the verdict is on what ARK found
    answer: Verdict | None = None  # the reporter's, on the check
    digest: bool = False
    week: Week | None = None
    backlog: bool = False
    help: bool = False
    hint: str | None = None  # at most one, for the first thing that was wrong
    unchecked: bool = False  # GitHub did not say what its author may do

    @property
    def is_about_the_issue(self) -> bool:
        return bool(self.diagnose or self.related or self.verdict or self.answer)

    @property
    def understood(self) -> bool:
        return self.is_about_the_issue or self.digest or self.backlog or self.help


def interpret(
    commands: Sequence[Command],
    language: Language,
    taxonomy: Mapping[str, Pattern],
    *,
    is_reporter: bool,
    may_triage: Callable[[], bool],
    was_accepted: bool = False,
) -> Request:
    """`may_triage` costs a call, so it is asked only where it matters.

    A comment that `was_accepted` in its day may name a pattern that has since been removed.
    """
    request = Request()
    for command in commands:
        name, hint = command.name, None
        if name not in COMMANDS:
            guess = _closest(name, COMMANDS)
            hint = render_reply(language, "unknown-command", suggestion=guess and f"/ark {guess}")
        elif name == "help" or (is_reporter and name in FOR_THE_REPORTER_TOO) or may_triage():
            hint = _add(request, command, language, taxonomy, was_accepted)
        elif is_reporter and name in VERDICTS:
            request.answer = VERDICTS[name]
        else:
            reporter_may = name in FOR_THE_REPORTER_TOO or name in VERDICTS
            refusal = "not-for-bystanders" if reporter_may else "not-allowed"
            hint = render_reply(language, refusal, command=f"/ark {name}")
        request.hint = request.hint or hint
    return request


def _add(
    request: Request,
    command: Command,
    language: Language,
    taxonomy: Mapping[str, Pattern],
    was_accepted: bool,
) -> str | None:
    """Returns a hint if the command's arguments are wrong."""
    match command.name:
        case "confirm":
            request.verdict = "confirmed"
        case "dismiss":
            request.verdict, request.patterns = "dismissed", ()
        case "set":
            unknown = [word for word in command.arguments if word not in taxonomy]
            if (unknown and not was_accepted) or not command.arguments:
                guess = _closest("-".join(unknown[:2]), taxonomy) if unknown else None
                return render_reply(
                    language, "unknown-pattern", suggestion=guess, taxonomy=taxonomy
                )
            request.verdict = "confirmed"
            request.patterns = tuple(dict.fromkeys(command.arguments))
        case "digest":
            # Anything that does not start with a digit is courtesy, as in "/ark digest please".
            week = next((word for word in command.arguments if re.match(r"w?\d", word)), None)
            try:
                request.week = Week.parse(week.upper()) if week else None
            except ValueError:
                return render_reply(language, "bad-week")
            request.digest = True
        case without_arguments:
            setattr(request, without_arguments, True)
    return None


def _closest(word: str, choices: Collection[str]) -> str | None:
    return next(iter(get_close_matches(word[:100], choices, n=1)), None)
