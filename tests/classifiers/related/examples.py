"""A small tracker, and shorthands for asking about it."""

from classifiers.related import MemoryHistory, clues_of
from classifiers.text.document import read
from classifiers.values import Case, Diagnosis, Finding, Report

NOTHING = Diagnosis((), {})
ERROR = "spool directory is owned by another worker"

THEME = Report("Dark mode colours are wrong", "The settings page shows grey text on grey.")
EXPORT = Report(
    "CSV export drops rows with non-ASCII names",
    "When I export the customer list as CSV, rows whose name has an umlaut are missing.",
)
EXPORT_AGAIN = Report(
    "Exported CSV is missing customers with accents",
    "Customers with accented names do not appear in the CSV export. Other rows are fine.",
)
SPOOL = Report(
    "Worker refuses to start after a crash",
    f"After the host lost power it exits at once.\n```\nFATAL {ERROR} (pid 4121)\n```",
)
SPOOL_AGAIN = Report(
    "Container is down since the upgrade",
    f"Nothing comes up. I only see this:\n\n2026-01-02 10:00:01 FATAL {ERROR} (pid 7)",
)
CACHE_LOCK = Report(
    "Thumbnail cache frozen after a container restart",
    "The refresh lock names the old owner's PID, and the new process was given that very PID.",
)
MIGRATION_LOCK = Report(
    "Migrations wait for ever",
    "A killed deploy left its lock behind, so every later migration blocks until we delete it.",
)


def finding(pattern, level="likely"):
    return Diagnosis((Finding(pattern, level, 0.9),), {})


def clues(report):
    return clues_of(read(report))


def history_of(*entries, name=""):
    """Each entry is a report, or a report and its case's facts. Numbers start at 1."""
    history = MemoryHistory(name)
    for number, entry in enumerate(entries, 1):
        report, facts = entry if isinstance(entry, tuple) else (entry, {})
        history.add(Case(number, report.title, **facts), clues(report))
    return history


def related(history, report, diagnosis=NOTHING, number=None, limit=3, **facts):
    case = number and Case(number, report.title, **facts)
    return history.related(clues(report), diagnosis, case, limit)


def precedents(history, report, number=None):
    return history.precedents(clues(report), number and Case(number, report.title))


def shown(*arguments, **options):
    return [one for one in related(*arguments, **options) if one.shown]


def numbers(related):
    return [one.case.number for one in related]
