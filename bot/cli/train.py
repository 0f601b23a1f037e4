"""`ark train`: builds the classifier's weights from labelled reports."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from bot.errors import UserError

if TYPE_CHECKING:
    from classifiers.model.scoring import Thresholds
    from classifiers.training.evaluation import Judged


def train(
    files: Annotated[
        list[Path],
        typer.Argument(metavar="FILE...", help="Labelled reports, as JSON Lines, gzipped or not."),
    ],
    output: Annotated[Path, typer.Option(help="Where to write the weights.")] = Path("weights.npz"),
) -> None:
    """Build the classifier's weights from labelled reports."""
    from rich.console import Console

    from classifiers.training import fitting
    from classifiers.training.labelled import BadData, read_labelled

    if output.is_dir() or not output.parent.is_dir():
        raise UserError(
            f"--output must name a file in a folder that exists, and {output} does not."
        )
    try:
        reports = [labelled for file in files for labelled in read_labelled(file)]
        with Console(stderr=True).status(f"Training on {len(reports):,} reports"):
            trained = fitting.train(reports)
        trained.model.save(output)
    except BadData as error:
        raise UserError(str(error)) from None
    except OSError as error:
        raise UserError(f"Cannot write {output}: {error.strerror}") from None
    typer.echo(f"Trained on {len(reports):,} reports and wrote {output}.")
    _print_thresholds(trained.model.thresholds)
    _print_figures("each repository held out in turn (text model)", trained.held_out)


def _print_thresholds(thresholds: "Thresholds") -> None:
    typer.echo(
        f"Likely from a score of {thresholds.likely:.2f}, possible from {thresholds.possible:.2f}."
    )


def _print_figures(which: str, held_out: Sequence["Judged"]) -> None:
    from classifiers.training.evaluation import measure

    for name, retold in (("Real", False), ("Retold", True)):
        figures = measure([one for one in held_out if bool(one.labelled.url) == retold])
        if figures.hazards:
            likely = figures.by_level["likely"]
            typer.echo(
                f"\n{name} reports, {which}: "
                f"{figures.reports:,}, {figures.hazards:,} with a hazard\n"
                f"  Average precision    {figures.average_precision:.2f}\n"
                f"  Right pattern first  {figures.right_pattern_first}\n"
                f"  Likely, precision    {likely.precision}\n"
                f"  Likely, recall       {likely.recall}"
            )
