"""Text that an issue template supplies makes no two issues alike."""

from dataclasses import replace

import pytest

from classifiers.values import Report
from tests.classifiers.related.examples import (
    EXPORT,
    EXPORT_AGAIN,
    THEME,
    history_of,
    numbers,
    precedents,
    related,
    shown,
)

MARKDOWN = """Thanks for taking the time to improve Kiln! Before filing, search the existing tickets
and read the troubleshooting handbook. Security problems belong in a private advisory.

**Describe the bug**
A clear and concise description of what went wrong. {}

**Environment**
- Kiln release, as printed by the about dialog: {version}
- Scheduler backend and storage driver in use: {version}

Maintainers are volunteers, and tickets without a reproduction are closed after two weeks."""
FORM = """### What happened?

{}

### Deployment

Self-hosted with the official Helm chart on a managed Kubernetes cluster

### Reproduction

```python
from kiln import Scheduler, GlazeStore
scheduler = Scheduler(store=GlazeStore.in_memory(), firing_interval=30)
scheduler.run_until_cooled()
```

### Agreement

I have read the contribution guide and agree to follow the community code of conduct."""
ONE_LINE = MARKDOWN.replace("\n", " ")
EXAMPLE_ERRORS = [
    "If you see `Error: glaze ledger checksum differs from manifest`, upgrade first.\n\n{}",
    "{}\n\nThe log, for example:\n```\nERROR glaze ledger checksum differs from manifest\n```",
    "{}\n\n### Logs\n```\nPaste the complete scheduler failure transcript here\n```",
    "[ x] Development is rapid, so glaze ledgers have no tagged versions yet\n\n{}",
    "{}\n\nError message:\nPlease include the complete scheduler failure transcript",
    "{}\n\n```\nscheduler transcript with verbose tracing enabled goes here\n```",
]


def filled(template, report, version="1.2"):
    body = template.format(report.body, version=version)
    return Report(f"[Bug Report]: {report.title}", body)


@pytest.mark.parametrize("template", [MARKDOWN, FORM, ONE_LINE, *EXAMPLE_ERRORS])
def test_the_second_issue_of_a_repository_is_not_related_by_its_template(template):
    history = history_of((filled(template, THEME), {"verdict": "confirmed", "patterns": ("x",)}))
    report = filled(template, EXPORT, "3.4")

    [listed] = related(history, report)

    assert not listed.shown
    assert listed.score < 0.2
    assert precedents(history, report) == ()
    assert history_of(filled(template, THEME), report).groups() == ()


@pytest.mark.parametrize("template", [MARKDOWN, FORM, ONE_LINE])
def test_two_reports_of_one_fault_are_related_in_spite_of_a_template(template):
    history = history_of(filled(template, THEME), filled(template, EXPORT))

    assert numbers(shown(history, filled(template, EXPORT_AGAIN))) == [2]


def test_a_dismissal_does_not_pass_to_another_use_of_a_long_template():
    history = history_of((filled(MARKDOWN, Report("Slow", "Slow.")), {"verdict": "dismissed"}))

    assert precedents(history, filled(MARKDOWN, Report("Blank", "Blank."))) == ()


def test_a_title_that_the_template_supplied_relates_nothing():
    title = "Kiln ticket: summarise the trouble in one line"
    first, second = (replace(filled(FORM, one), title=title) for one in (THEME, EXPORT))

    assert shown(history_of(first), second) == []
    assert history_of(first, second).groups() == ()
