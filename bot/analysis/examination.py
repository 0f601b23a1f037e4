"""Diagnose and relate: the one path that the App and every command share."""

from dataclasses import replace
from datetime import datetime
from typing import TYPE_CHECKING, Self

from bot.config.repository import Config
from bot.config.settings import Settings
from bot.errors import UserError
from classifiers import corrections
from classifiers.casebook import Casebook, load_casebook
from classifiers.corrections import Ruling
from classifiers.diagnosis import diagnose
from classifiers.related import History
from classifiers.text.passages import MAX_TEXT_CHARS, language_of
from classifiers.values import Case, Examination, Related, Report

if TYPE_CHECKING:
    from bot.analysis.reviewer import Reviewer
    from bot.store.database import Database

DEFAULT_CONFIG = Config()


class Examiner:
    def __init__(self, casebook: Casebook, reviewer: "Reviewer | None" = None) -> None:
        self._casebook = casebook
        self._reviewer = reviewer

    @classmethod
    def from_settings(cls, settings: Settings, database: "Database | None" = None) -> Self:
        try:
            casebook = load_casebook(settings.casebook_path)
        except (OSError, ValueError) as error:
            raise UserError(f"ARK_CASEBOOK_PATH: {error}") from None
        return cls(casebook, open_reviewer(settings, database))

    def examine(
        self,
        report: Report,
        *,
        config: Config = DEFAULT_CONFIG,
        history: History | None = None,
        number: int | None = None,
        asked: bool = False,
        related: int = 3,
        ruling: Ruling | None = None,
        repository_id: int | None = None,
    ) -> Examination:
        """`report` must be redacted already."""
        diagnosis = diagnose(report)
        candidate = asked or diagnosis.worth_review
        if self._reviewer and config.reviewer and candidate and not ruling:
            diagnosis = self._reviewer.review(
                report, diagnosis, repository_id=repository_id, number=number
            )
        if history is not None:
            precedents = history.precedents(report, number=number)
            diagnosis = corrections.follow_precedents(diagnosis, precedents)
        diagnosis = corrections.match_signatures(diagnosis, report, config.signatures)
        diagnosis = corrections.ignore_patterns(diagnosis, config.ignore_patterns)
        if ruling:
            diagnosis = corrections.obey_ruling(diagnosis, ruling)
        return Examination(
            diagnosis,
            related=(
                history.related(report, diagnosis, number=number, limit=related)
                if history is not None
                else ()
            ),
            cases=self._casebook.match(report, diagnosis),
            language=language_of(report) if config.language == "auto" else config.language,
            truncated=any(len(text) > MAX_TEXT_CHARS for text in (report.body, *report.comments)),
        )


def as_of(examination: Examination, opened_at: datetime | None) -> Examination:
    """A hazard can only have come back if its fix is known to be older than the report."""

    def dated(related: Related) -> Related:
        fixed_at = related.case.closed_at
        came_first = bool(fixed_at and opened_at and fixed_at <= opened_at)
        return replace(related, recurrence=related.recurrence and came_first)

    return replace(examination, related=tuple(map(dated, examination.related)))


def with_findings(case: Case, examination: Examination, ruling: Ruling | None = None) -> Case:
    """The case as the index and the digest should remember it."""
    diagnosis = examination.diagnosis
    returned = (r.case.number for r in examination.related if r.shown and r.recurrence)
    return replace(
        case,
        patterns=ruling.patterns if ruling else diagnosis.patterns("likely"),
        possible=diagnosis.patterns("possible"),
        confidence=max((finding.confidence for finding in diagnosis.findings), default=0.0),
        verdict=ruling.verdict if ruling else None,
        recurrence_of=next(returned, None),
    )


def open_reviewer(settings: Settings, database: "Database | None") -> "Reviewer | None":
    if not (settings.reviewer_url or settings.reviewer_model):
        return None
    if not (settings.reviewer_url and settings.reviewer_model):
        raise UserError("The reviewer needs both ARK_REVIEWER_URL and ARK_REVIEWER_MODEL.")

    # Imported late: a diagnosis without a reviewer should not wait for HTTP and SQL libraries.
    from platformdirs import user_cache_path

    from bot.analysis.reviewer import Reviewer
    from bot.store.database import open_database

    if database is None:
        cache = user_cache_path("ark", ensure_exists=True) / "reviews.db"
        database = open_database(f"sqlite:///{cache}")
    return Reviewer(settings, database)
