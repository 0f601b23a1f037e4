"""Values for the tests of the templates."""

from datetime import UTC, datetime, timedelta
from typing import get_args, get_type_hints

from classifiers.digest.figures import Feedback, build_digest
from classifiers.digest.week import Week
from classifiers.explanation.variants import variants_of
from classifiers.patterns import PATTERNS, Pattern
from classifiers.related.groups import group_of
from classifiers.values import (
    Case,
    CodeLink,
    Diagnosis,
    Evidence,
    Examination,
    Finding,
    Group,
    Language,
    LogProblem,
    Observation,
    Particulars,
    PublicCase,
    Related,
    Release,
    Role,
    Step,
    Tracker,
)

LANGUAGES = get_args(Language)
KINDS = get_args(get_type_hints(Observation)["kind"])
LOG_PROBLEMS = get_args(get_type_hints(LogProblem)["reason"])
TRACKER = Tracker("example/harbor")
WEEK = Week(2026, 30)
TUESDAY = datetime(2026, 7, 21, 12, tzinfo=UTC)


def finding(pattern="stale-lock", level="likely", **fields):
    fields.setdefault("evidence", (Evidence("body", "the lock is still held", 3),))
    return Finding(pattern, level, 0.9137, **fields)


def examination(*findings, decided_by="built-in", **fields):
    return Examination(Diagnosis(findings, {}, decided_by=decided_by), **fields)


def team_examination(advice, *others, language="en"):
    pattern = Pattern("shard-drift", "state-lifecycle", "", team=advice)
    own = finding(pattern.id, basis="signature", team_pattern=pattern)
    return examination(*others, own, taxonomy=PATTERNS | {pattern.id: pattern}, language=language)


def hazard(number, pattern="stale-lock", *, weeks_ago=0, **fields):
    opened = TUESDAY - timedelta(weeks=weeks_ago)
    defaults = {"title": "Cannot start", "created_at": opened, "patterns": (pattern,)}
    return Case(number, **defaults | fields)


def fixed(number, pattern="stale-lock", **fields):
    defaults = {"state": "closed", "closed_at": TUESDAY, "fixed_by": number + 500}
    return hazard(number, pattern, **defaults | fields)


def digest(*cases, week=WEEK, groups=(), **options):
    """Each of `groups` is the numbers of its members."""
    members = ([case for case in cases if case.number in group] for group in groups)
    found = [group_of(each, each[0]) for each in members]
    return build_digest(cases, found, week, UTC, opened=40, **options)


def full_examination(text, language, *, times=1):
    """Every place that a comment takes outside text from holds `text`."""
    observed = [Evidence(text, text, 7, Observation(kind, 3, text, 90.0, 1.5)) for kind in KINDS]
    findings = (
        finding(
            pattern,
            evidence=(*observed[index : index + 2], Evidence("body", text))[:: -1 if index else 1]
            * times,
            basis="precedent",
            precedent=4,
            variant=next(iter(variants_of(pattern)), None),
            particulars=Particulars(9, text, 413),
            chain=tuple(Step(role, Evidence("comment", text)) for role in get_args(Role)),
            answer="confirmed",
        )
        for index, pattern in enumerate(PATTERNS)
    )
    url = "https://github.com/example/quay/issues/1"
    release = Release(text, "https://github.com/example/harbor/releases/v1", text, "older")
    members = (fixed(1, title=text), *times * (hazard(2, title=text), hazard(3, title=text)))
    return examination(
        *findings,
        code=times * (CodeLink(text, "https://github.com/example/harbor/blob/a/b", "frame", 3),),
        group=Group(members, members[0], fixed=members[0], came_back=members[1:]),
        related=times
        * tuple(
            Related(fixed(8, title=text), 0.9, True, reason, text, recurrence=True, release=release)
            for reason in ("same-error", "similar-text", "same-mechanism")
        ),
        cases=times
        * (
            PublicCase(f"x{text}", text, ("stale-lock",), text, (f"y{text}",) * times),
            PublicCase(url, text, ("stale-lock",), text, (f"{url}?{text}".replace("\n", ""),)),
        ),
        log_problems=times * tuple(LogProblem(text, reason) for reason in LOG_PROBLEMS),
        language=language,
        truncated=True,
    )


def full_digest(text):
    """Every section lists an issue with the title `text`."""
    return digest(
        fixed(1, title=text, weeks_ago=9),
        *(hazard(number, title=text, recurrence_of=1) for number in range(2, 10)),
        hazard(10, "latched-guard", title=text),
        hazard(11, title=text, patterns=(), possible=("stale-handle",)),
        groups=[range(1, 9)],
        feedback=Feedback(4, 1, 7, 2),
    )
