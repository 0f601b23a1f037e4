"""What is loaded at first use is loaded at the start, before several workers want it at once."""

from bot.analysis.examination import Examiner, assess
from classifiers.values import Report
from templates.comment import render_comment

_REPORT = Report("Stale lock file after a crash", "It says `already running`, but the PID is dead.")


def warm_up(examiner: Examiner) -> None:
    render_comment(examiner.examine(assess(_REPORT), review=False), asked=True)
