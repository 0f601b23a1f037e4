"""`ark evaluate`: how well ARK's diagnoses agree with labelled reports."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from bot.errors import UserError

if TYPE_CHECKING:
    from classifiers.training.evaluation import Evaluation, Judged


def evaluate(
    files: Annotated[
        list[Path],
        typer.Argument(metavar="FILE...", help="Labelled reports, as JSON Lines, gzipped or not."),
    ],
    errors: Annotated[
        bool, typer.Option("--errors", help="List the false alarms and the missed hazards.")
    ] = False,
) -> None:
    """Measure ARK's diagnoses against labelled reports."""
    from rich.console import Console
    from rich.progress import track

    from bot.analysis.examination import Examiner, assess
    from bot.config.settings import load_settings
    from classifiers.training.evaluation import Judged, measure
    from classifiers.training.labelled import BadData, read_labelled

    try:
        reports = [labelled for file in files for labelled in read_labelled(file)]
    except BadData as error:
        raise UserError(str(error)) from None
    if all(labelled.unsure for labelled in reports):
        raise UserError("There is no labelled report to measure against.")
    examiner = Examiner.from_settings(load_settings())
    console = Console(stderr=True)
    progress = track(
        reports, "Diagnosing", console=console, transient=True, disable=not console.is_terminal
    )
    judged = [
        Judged(labelled, examiner.examine(assess(labelled.report)).diagnosis)
        for labelled in progress
    ]
    evaluation = measure(judged)
    deciders = Counter(one.diagnosis.decided_by for one in judged)
    typer.echo(
        f"{evaluation.reports:,} reports, {evaluation.hazards:,} with a hazard; "
        f"{evaluation.unsure:,} more are unsure and left out.\n"
        f"Decided by: {', '.join(f'{name} {count:,}' for name, count in deciders.items())}."
    )
    _print_figures(evaluation)
    if errors:
        _print_errors("False alarms", evaluation.false_alarms)
        _print_errors("Hazards with no likely finding", evaluation.misses)


def _print_figures(evaluation: "Evaluation") -> None:
    low, high = evaluation.average_precision_interval
    lines = [
        "Brackets hold 95% intervals.",
        "",
        f"Average precision         {evaluation.average_precision:.2f} [{low:.2f}, {high:.2f}]",
        f"Right pattern first       {evaluation.right_pattern_first}",
        f"Marked worth a review     {evaluation.marked_for_review}",
        f"  of those with a hazard  {evaluation.hazards_reviewed}",
    ]
    for level, overall in evaluation.by_level.items():
        heading = "likely" if level == "likely" else "possible or likely"
        rows = {"any pattern": overall} | {
            pattern: rates for (pattern, at), rates in evaluation.by_pattern.items() if at == level
        }
        lines += ["", f"{heading:<20}{'precision':<30}recall"]
        lines += [
            f"  {name:<18}{rates.precision!s:<30}{rates.recall}" for name, rates in rows.items()
        ]
    typer.echo("\n".join(lines))


def _print_errors(heading: str, errors: Sequence["Judged"]) -> None:
    typer.echo(f"\n{heading}: {len(errors)}")
    for one in errors:
        labelled = one.labelled
        number = "" if labelled.number is None else f"#{labelled.number}"
        name = f"{labelled.repo or ''}{number} {labelled.report.title}".strip()
        typer.echo(
            f"  {''.join(c if c.isprintable() else ' ' for c in name[:120])}\n"
            f"    labelled {', '.join(labelled.patterns) or 'none'}; "
            f"scored {one.first} {one.diagnosis.scores[one.first]:.2f}"
        )
