"""All the checks in order, and those that need no GitHub."""

from bot.analysis.examination import open_reviewer
from bot.analysis.reviewer import Reviewer
from bot.config.settings import Settings, load_settings
from bot.doctor.registration import check_github
from bot.doctor.results import Checked, Result, Results, listed, run, skip
from bot.errors import UserError
from bot.handlers.configuration import faulty_file, is_cautious
from bot.service.ownership import refuse_other_app
from bot.store.database import Database, open_database
from bot.store.jobs import JobStore
from bot.store.repositories import RepositoryStore
from bot.store.store import Store
from classifiers.diagnosis import diagnose
from classifiers.review.exam import load_exam, mark
from classifiers.text.redaction import redact

NO_REVIEWER = "unset ARK_REVIEWER_URL and ARK_REVIEWER_MODEL."


def run_checks() -> Checked:
    """Each result with the name of its check, as soon as it is known."""
    try:
        settings = load_settings()
    except UserError as error:
        yield "settings", Result("fail", str(error), "Correct it. Every other check needs it.")
        return
    yield from check_github(settings)
    opened: list[Database] = []
    try:
        yield from run("database", _database(settings, opened))
        if opened:
            yield from run("jobs", _jobs(opened[0]))
            yield from run("config", _configs(opened[0]))
        else:
            yield from skip(("jobs", "config"), "Needs the database.")
        yield from run("reviewer", _reviewer(settings, opened[0] if opened else None))
    finally:
        for database in opened:
            database.close()


def _database(settings: Settings, opened: list[Database]) -> Results:
    try:
        opened.append(open_database(settings.database_url.get_secret_value(), create=False))
        if settings.app_id:
            refuse_other_app(Store(opened[0]), settings.app_id)
    except UserError as error:
        remedy = "Check ARK_DATABASE_URL, and that `ark serve` starts with it."
        yield Result("fail", redact(str(error)), remedy)
        return
    file = opened[0].sqlite_file
    yield Result("ok", f"SQLite, in {file}." if file else "PostgreSQL.")


def _jobs(database: Database) -> Results:
    backlog = JobStore(database).backlog()
    if count := sum(one.jobs for one in backlog if one.state == "set-aside"):
        remedy = "`ark jobs` shows why. Mend that, then run `ark jobs retry --all`."
        yield Result("warn", f"{count} set aside after failing repeatedly.", remedy)
    else:
        yield Result("ok", "None is set aside.")


def _configs(database: Database) -> Results:
    sound: dict[str, list[str]] = {}
    if not (repositories := RepositoryStore(database).all()):
        yield Result("ok", "No repository is known yet.")
    for known in repositories:
        if not known.config_problems:
            files = ", then ".join(known.config_files or ()) or "no file"
            sound.setdefault(files, []).append(known.full_name)
            continue
        (line, problem, *_), *others = known.config_problems
        where = f"line {line} of {faulty_file(known)}" if line else faulty_file(known)
        meanwhile = "ARK does nothing unasked" if is_cautious(known) else "the last good one holds"
        yield Result(
            "warn",
            f"{known.full_name}, {where}: {problem}" + (f" ({len(others)} more)" if others else ""),
            f"Mend the configuration with `ark config check FILE`. Until then {meanwhile}.",
        )
    for files, names in sound.items():
        yield Result("ok", f"{listed(names)}: {files}.")


def _reviewer(settings: Settings, database: Database | None) -> Results:
    reviewer = open_reviewer(settings, database)
    if reviewer is None:
        yield Result("skip", "Off, as by default.")
    elif problem := reviewer.check():
        yield Result("fail", problem, f"Or {NO_REVIEWER}")
    else:
        yield Result("ok", f"{settings.reviewer_model} answers as asked. A short exam follows.")
        yield _exam(reviewer)


def _exam(reviewer: Reviewer) -> Result:
    questions = load_exam()
    built_in = [diagnose(question.document) for question in questions]
    reviewed = list(map(reviewer.review, (question.document for question in questions), built_in))
    ours, theirs = mark(questions, built_in), mark(questions, reviewed)
    hazards = sum(bool(question.patterns) for question in questions)
    figures = (
        f"On {len(questions)} reports with {hazards} hazards it would comment rightly on "
        f"{theirs.right} and wrongly on {theirs.wrong}; the built-in model on {ours.right} and "
        f"{ours.wrong}."
    )
    if unanswered := sum(diagnosis.decided_by != "reviewer" for diagnosis in reviewed):
        figures += f" For {unanswered} it gave no usable answer, so the built-in one stood."
    if theirs.total > ours.total:
        return Result("ok", f"It does better than the built-in model. {figures}")
    verdict = "worse" if theirs.total < ours.total else "no better"
    remedy = f"Try a stronger model, or {NO_REVIEWER}"
    return Result("warn", f"It does {verdict} than the built-in model. {figures}", remedy)
