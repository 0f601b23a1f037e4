"""The step summary of a run as a GitHub Action. Like a log, it is in English."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from markupsafe import Markup

from classifiers.values import Tracker
from templates.escaping import linked
from templates.wording import Wording

MOST_LINES = 100
MOST_TEXT = 200_000  # characters; GitHub drops a summary of more than 1 MiB


@dataclass(frozen=True, slots=True)
class Deed:
    kind: str  # one of those that the layout words
    number: int | None = None
    names: Sequence[str] = ()  # labels, or a title
    text: str = ""  # Markdown that ARK rendered for GitHub


@dataclass(frozen=True, slots=True)
class RunSummary:
    tracker: Tracker
    is_dry_run: bool
    problems: Sequence[str]
    warnings: Sequence[str]
    likely: Mapping[int, Sequence[str]]  # the patterns of each issue that was examined
    deeds: Sequence[Deed]
    indexed: int | None
    is_index_whole: bool
    left: int
    calls: int
    has_report: bool


def render_run_summary(run: RunSummary) -> str:
    def issue(number: int) -> Markup:
        url = f"{run.tracker.web_url}/{run.tracker.full_name}/issues/{number}"
        return linked(Markup(f"#{number}"), url)

    room, texts = MOST_TEXT, []
    for deed in run.deeds if run.is_dry_run else ():
        if deed.text and (room := room - len(deed.text)) > 0:
            texts.append((deed, Markup(deed.text)))
    return Wording("en").page("run_summary", run=run, issue=issue, texts=texts, most=MOST_LINES)
