"""`ark train`: builds the classifier's weights from labelled reports."""

from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from bot.errors import UserError

if TYPE_CHECKING:
    from classifiers.model.scoring import Thresholds
    from classifiers.training.evaluation import Judged
    from classifiers.training.fitting import Training


def train(
    files: Annotated[
        list[Path],
        typer.Argument(metavar="FILE...", help="Labelled reports, as JSON Lines, gzipped or not."),
    ],
    output: Annotated[Path, typer.Option(help="Where to write the weights.")] = Path("weights.npz"),
    encoder: Annotated[
        Path | None,
        typer.Option(help="Also fine-tune the encoder, and write it here. Slow; needs PyTorch."),
    ] = None,
    pretrained: Annotated[
        str, typer.Option(help="The BERT model to fine-tune: a Hugging Face name, or a folder.")
    ] = "intfloat/e5-small-v2",
) -> None:
    """Build the classifier's weights from labelled reports."""
    from rich.console import Console

    from classifiers.training import fitting
    from classifiers.training.labelled import BadData, read_labelled

    for option, path in (("--output", output), ("--encoder", encoder)):
        if path and (path.is_dir() or not path.parent.is_dir()):
            raise UserError(
                f"{option} must name a file in a folder that exists, and {path} does not."
            )
    if encoder and encoder.resolve() == output.resolve():
        raise UserError("--output and --encoder must name different files.")
    if encoder and not (find_spec("torch") and find_spec("transformers")):
        raise UserError('--encoder needs PyTorch. In the checkout, run: pip install -e ".[train]"')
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
    if encoder:
        _train_encoder(trained, pretrained, encoder)


def _train_encoder(trained: "Training", pretrained: str, output: Path) -> None:
    from rich.console import Console

    from classifiers.training.encoder_fitting import train_encoder
    from classifiers.training.labelled import BadData

    try:
        with Console(stderr=True).status(f"Fine-tuning {pretrained}"):
            tuned = train_encoder(trained, pretrained)
        tuned.encoder.save(output)
    except BadData as error:
        raise UserError(str(error)) from None
    except OSError as error:
        raise UserError(f"Cannot write {output}: {error.strerror}") from None
    typer.echo(f"\nWrote {output}.")
    _print_thresholds(tuned.encoder.thresholds)
    _print_figures("held out from the encoder, without it", tuned.without)
    _print_figures("held out from the encoder, with it", tuned.held_out)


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
