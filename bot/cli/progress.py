"""A progress bar on standard error, for a person who is watching."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import count

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

_STEPS_IN_A_LINE = 1000


@contextmanager
def progress(
    description: str, total: int | None = None, *, logged: bool = False
) -> Iterator[Callable[[], None]]:
    """Gives the function to call after each step. If `logged`, a pipe gets a line now and then."""
    with Progress(
        description,
        BarColumn(),
        MofNCompleteColumn(),
        TimeRemainingColumn(),
        console=Console(stderr=True, soft_wrap=True),
        transient=True,
        refresh_per_second=4,
        disable=not sys.stderr.isatty(),
        # Rich prints redirected output above the bar, on stderr: right only for the same screen.
        redirect_stdout=sys.stdout.isatty(),
    ) as bar:
        task = bar.add_task(description, total=total)
        steps = count(1)

        def advance() -> None:
            bar.advance(task)
            if logged and bar.disable and (done := next(steps)) % _STEPS_IN_A_LINE == 0:
                print(f"{description}: {done:,} of {total:,}", file=sys.stderr)

        yield advance
