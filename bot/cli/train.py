"""`ark train`: teaches the classifier from labelled reports."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from bot.errors import UserError

if TYPE_CHECKING:
    from classifiers.model.scoring import Model
    from classifiers.training.evaluation import Judged
    from classifiers.training.labelled import Labelled


def train(
    files: Annotated[
        list[Path],
        typer.Argument(metavar="FILE...", help="Labelled reports, such as `ark export` writes."),
    ],
    output: Annotated[Path, typer.Option(help="Where to write the weights.")] = Path("weights.npz"),
    from_scratch: Annotated[
        bool,
        typer.Option(
            "--from-scratch",
            help="Start without the shipped weights. Needs thousands of reports.",
        ),
    ] = False,
) -> None:
    """Teach the classifier your own reports, and say whether it does better."""
    from rich.console import Console

    from classifiers.training.labelled import BadData, read_labelled

    if output.is_dir() or not output.parent.is_dir():
        raise UserError(
            f"--output must name a file in a folder that exists, and {output} does not."
        )
    try:
        reports = [labelled for file in files for labelled in read_labelled(file)]
        with Console(stderr=True).status(f"Training on {len(reports):,} reports"):
            model, summary = _rebuild(reports) if from_scratch else _teach(reports, output)
        model.save(output)
    except BadData as error:
        raise UserError(str(error)) from None
    except OSError as error:
        raise UserError(f"Cannot write {output}: {error.strerror}") from None
    typer.echo(f"Trained on {len(reports):,} reports and ARK's examples, and wrote {output}.\n")
    typer.echo(summary)


def _teach(reports: Sequence["Labelled"], output: Path) -> tuple["Model", str]:
    from classifiers.model.scoring import load_model
    from classifiers.training.evaluation import compare
    from classifiers.training.labelled import shipped_examples
    from classifiers.training.teaching import teach

    taught = teach(load_model(), reports, shipped_examples())
    verdict = {
        "better": f"Better than the shipped weights. To use it, set ARK_WEIGHTS_PATH={output}",
        "worse": "Worse than the shipped weights: keep those.",
        "unclear": "No clear gain on the shipped weights: keep those, and collect more verdicts.",
    }[compare(taught.before, taught.after)]
    table = _table({"shipped weights": taught.before, "new weights": taught.after})
    return taught.model, f"Each report, judged without training on it:\n{table}\n\n{verdict}"


def _rebuild(reports: Sequence["Labelled"]) -> tuple["Model", str]:
    from classifiers.training import fitting
    from classifiers.training.labelled import shipped_examples

    trained = fitting.train([*reports, *shipped_examples()])
    rows = {"all": trained.held_out}
    for tracker in fitting.large_trackers([one.labelled for one in trained.held_out]):
        rows[tracker] = [one for one in trained.held_out if one.labelled.tracker == tracker]
    levels = trained.model.thresholds
    return trained.model, (
        f"Real reports, each judged without training on its tracker:\n{_table(rows)}\n\n"
        f"Likely from a score of {levels.likely:.2f}, possible from {levels.possible:.2f}, "
        f"worth a review from {levels.review:.4f}."
    )


def _table(rows: dict[str, list["Judged"]]) -> str:
    from classifiers.training.evaluation import measure

    lines = [f"{'':<20}{'reports':>8}{'hazards':>9}{'AP':>6}  {'likely: precision':<28}recall"]
    for name, judged in rows.items():
        figures = measure(judged)
        likely = figures.by_level["likely"]
        lines.append(
            f"{name:<20}{figures.reports:>8,}{figures.hazards:>9,}"
            f"{figures.average_precision:>6.2f}  {likely.precision!s:<28}{likely.recall}"
        )
    return "\n".join(lines)
