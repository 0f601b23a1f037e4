"""`ark train`: builds the classifier's weights from labelled reports."""

from pathlib import Path
from typing import Annotated

import typer

from bot.errors import UserError


def train(
    files: Annotated[
        list[Path],
        typer.Argument(metavar="FILE...", help="Labelled reports, as JSON Lines, gzipped or not."),
    ],
    output: Annotated[Path, typer.Option(help="Where to write the weights.")] = Path("weights.npz"),
) -> None:
    """Build the classifier's weights from labelled reports."""
    from classifiers.labelled import BadData, read_labelled
    from classifiers.model.training import fit

    try:
        fit([labelled for file in files for labelled in read_labelled(file)], output)
    except BadData as error:
        raise UserError(str(error)) from None
