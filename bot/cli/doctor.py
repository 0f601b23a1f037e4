"""`ark doctor`"""

from collections import Counter

import typer

from bot.cli.terminal import one_line

COLOURS = {"ok": "green", "warn": "yellow", "fail": "red", "skip": None}


def doctor() -> None:
    """Check the App's set-up, and say how to mend what is wrong. Exits with 1 on a failure."""
    from bot.doctor.checks import run_checks

    counts: Counter[str] = Counter()
    for name, result in run_checks():
        counts[result.status] += 1
        status = typer.style(f"{result.status:<5}", fg=COLOURS[result.status])
        typer.echo(f"{status} {name:<14} {one_line(result.text)}")
        if result.remedy:
            typer.echo(f"{'':<20} → {one_line(result.remedy)}")
    typer.echo(f"\nFailures: {counts['fail']}. Warnings: {counts['warn']}.")
    if counts["fail"]:
        raise typer.Exit(1)
