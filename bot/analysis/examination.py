"""Diagnose and relate: the one path that the App and every command share."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Self

from bot.analysis.weights import chosen_model
from bot.config.repository import Config
from bot.config.settings import Settings
from bot.errors import UserError
from classifiers import corrections
from classifiers.casebook import Casebook, load_casebook
from classifiers.corrections import Ruling
from classifiers.diagnosis import diagnose_all
from classifiers.explanation import explain
from classifiers.related import Clues, History, clues_of
from classifiers.text.document import Document, read
from classifiers.text.publishing import for_publication
from classifiers.values import Case, Diagnosis, Evidence, Examination, LogProblem, Report

if TYPE_CHECKING:
    from bot.analysis.reviewer import Reviewer
    from bot.store.database import Database

DEFAULT_CONFIG = Config()


@dataclass(frozen=True, slots=True)
class Assessment:
    """What a report shows by itself."""

    document: Document
    diagnosis: Diagnosis
    clues: Clues
    log_problems: tuple[LogProblem, ...] = ()
    truncated: bool = False
    comment_urls: tuple[str | None, ...] = ()  # of the document's comments
    log_urls: tuple[str | None, ...] = ()  # of the comments that linked its logs


def assess(
    report: Report, log_problems: Sequence[LogProblem] = (), *, truncated: bool = False
) -> Assessment:
    """The costly part. It needs no history, so another process can do it."""
    [one] = assess_all([report])
    return replace(one, log_problems=tuple(log_problems), truncated=truncated or one.truncated)


def assess_all(reports: Sequence[Report]) -> list[Assessment]:
    """Faster than one by one."""
    documents = [read(report) for report in reports]
    diagnoses = diagnose_all(documents, chosen_model())
    return [
        Assessment(document, diagnosis, clues_of(document), truncated=document.truncated)
        for document, diagnosis in zip(documents, diagnoses, strict=True)
    ]


class Examiner:
    def __init__(self, casebook: Casebook, reviewer: "Reviewer | None" = None) -> None:
        self._casebook = casebook
        self._reviewer = reviewer

    @classmethod
    def from_settings(
        cls, settings: Settings, database: "Database | None" = None, *, cached: bool = True
    ) -> Self:
        chosen_model()  # a bad file is refused at the start, not at the first report
        try:
            casebook = load_casebook(settings.casebook_path)
        except (OSError, ValueError) as error:
            raise UserError(f"ARK_CASEBOOK_PATH: {error}") from None
        return cls(casebook, open_reviewer(settings, database, cached=cached))

    def examine(
        self,
        assessment: Assessment,
        *,
        config: Config = DEFAULT_CONFIG,
        history: History | None = None,
        case: Case | None = None,
        asked: bool = False,
        review: bool = True,
        related: int = 3,
        ruling: Ruling | None = None,
        answer: Ruling | None = None,
        repository_id: int | None = None,
    ) -> Examination:
        """Fit to be published. `case` is the report's own place in the `history`."""
        document, diagnosis, clues = assessment.document, assessment.diagnosis, assessment.clues
        number = case.number if case else None
        candidate = review and config.reviewer and (asked or diagnosis.worth_review)
        if self._reviewer and candidate and not ruling:
            diagnosis = self._reviewer.review(
                document, diagnosis, repository_id=repository_id, number=number
            )
        if history is not None:
            precedents = history.precedents(clues, case)
            diagnosis = corrections.follow_precedents(diagnosis, precedents)
        diagnosis = corrections.match_signatures(diagnosis, document, config.proofs)
        diagnosis = corrections.ignore_patterns(diagnosis, config.ignore_patterns)
        if ruling:
            diagnosis = corrections.obey_ruling(diagnosis, ruling)
        elif answer:
            diagnosis = corrections.note_answer(diagnosis, answer)
        diagnosis = corrections.within(diagnosis, config.taxonomy)
        diagnosis = _linked(explain(document, diagnosis, config.ignore_patterns), assessment)
        examination = Examination(
            diagnosis,
            related=history.related(clues, diagnosis, case, related) if history else (),
            cases=self._casebook.match(document, clues, diagnosis),
            log_problems=assessment.log_problems,
            language=document.language if config.language == "auto" else config.language,
            truncated=assessment.truncated,
            taxonomy=config.taxonomy,
        )
        if history and case:
            group = history.group(clues, with_findings(case, examination, ruling))
            examination = replace(examination, group=group)
        return for_publication(examination, document, config.proofs)


def _linked(diagnosis: Diagnosis, assessment: Assessment) -> Diagnosis:
    """Each quote gains the address of the comment that holds it, or that linked its log."""
    document = assessment.document
    comments = zip(document.comments, assessment.comment_urls, strict=False)
    logs = zip(document.logs, assessment.log_urls, strict=False)
    sources = [("comment", text, url) for text, url in comments]
    sources += [(log.name, log.text, url) for log, url in logs]
    if not any(url for *_, url in sources):
        return diagnosis

    def linked(evidence: Evidence) -> Evidence:
        holders = (
            url for name, text, url in sources if name == evidence.source and evidence.quote in text
        )
        return replace(evidence, url=next(holders, None))

    findings = (
        replace(
            finding,
            evidence=tuple(map(linked, finding.evidence)),
            chain=tuple(replace(step, evidence=linked(step.evidence)) for step in finding.chain),
        )
        for finding in diagnosis.findings
    )
    return replace(diagnosis, findings=tuple(findings))


def with_findings(case: Case, examination: Examination, ruling: Ruling | None = None) -> Case:
    """The case as the index and the digest should remember it."""
    diagnosis = examination.diagnosis
    returned = (
        r.case.number for r in examination.related if r.recurrence and not r.case.repository
    )
    return replace(
        case,
        patterns=ruling.patterns if ruling else diagnosis.patterns("likely"),
        possible=diagnosis.patterns("possible"),
        confidence=max((finding.confidence for finding in diagnosis.findings), default=0.0),
        verdict=ruling.verdict if ruling else None,
        recurrence_of=next(returned, None),
    )


def open_reviewer(
    settings: Settings, database: "Database | None", *, cached: bool = True
) -> "Reviewer | None":
    if not (settings.reviewer_url or settings.reviewer_model):
        return None
    if not (settings.reviewer_url and settings.reviewer_model):
        raise UserError("The reviewer needs both ARK_REVIEWER_URL and ARK_REVIEWER_MODEL.")

    # Imported late: a diagnosis without a reviewer should not wait for HTTP and SQL libraries.
    from platformdirs import user_cache_path

    from bot.analysis.reviewer import Reviewer
    from bot.store.database import open_database

    if database is None and cached:
        cache = user_cache_path("ark", ensure_exists=True) / "reviews.db"
        database = open_database(f"sqlite:///{cache}")
    return Reviewer(settings, database)
