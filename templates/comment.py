"""The diagnostic comment."""

from markupsafe import Markup

from classifiers.patterns import PATTERNS
from classifiers.values import Examination, Language, Observation, Tracker
from templates.links import Links
from templates.wording import Wording


def render_comment(
    examination: Examination, *, tracker: Tracker | None = None, asked: bool = False
) -> str:
    """The `likely` findings; for someone who `asked`, the `possible` ones too.

    It holds no time and no score, so the same findings always give the same text.
    """
    say = Wording(examination.language)
    levels = ("likely", "possible") if asked else ("likely",)
    findings = [
        finding
        for level in levels
        for finding in examination.diagnosis.findings
        if finding.level == level
    ]
    return say.page(
        "comment",
        examination=examination,
        findings=findings,
        related=[related for related in examination.related if related.shown],
        proof_of_state=any(PATTERNS[finding.pattern].breaks_proof_of_state for finding in findings),
        link=Links(tracker, say),
        in_words=lambda observation: _in_words(observation, say),
    )


def render_retraction(language: Language, *, dismissed: bool) -> str:
    """What the comment becomes once it no longer holds, or a maintainer has `dismissed` it."""
    return f"{Wording(language)('retraction.dismissed' if dismissed else 'retraction.withdrawn')}\n"


def _in_words(observation: Observation, say: Wording) -> Markup:
    return say(
        f"observation.{observation.kind}",
        count=observation.count,
        subject=observation.subject,
        trigger=observation.trigger,
        span=_duration(observation.seconds, say),
        gap=_duration(observation.gap_seconds, say),
    )


def _duration(seconds: float | None, say: Wording) -> Markup | None:
    """A length of time, rounded as a person would say it."""
    if not seconds:
        return None
    for unit, length, least in (("days", 86_400, 2), ("hours", 3600, 1), ("minutes", 60, 2)):
        if seconds >= least * length:
            return say(f"duration.{unit}", amount=_rounded(seconds / length))
    if seconds >= 1:
        return say("duration.seconds", amount=_rounded(seconds))
    return say("duration.milliseconds", amount=max(1, round(seconds * 1000)))


def _rounded(amount: float) -> Markup:
    return Markup(f"{round(amount, 1 if amount < 10 else 0):g}")
