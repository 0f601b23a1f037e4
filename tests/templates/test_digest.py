import re
from datetime import timedelta

import pytest

from classifiers.digest.figures import Feedback
from classifiers.digest.week import Week
from classifiers.patterns import PATTERNS, Pattern, TeamAdvice
from classifiers.values import Case, Tracker
from templates.digest import render_digest
from templates.wording import Wording
from tests.templates.rendered import Rendered
from tests.templates.samples import LANGUAGES, TRACKER, TUESDAY, digest, fixed, full_digest, hazard


def body(*cases, **fields):
    return render_digest(digest(*cases, **fields), tracker=TRACKER, language="en")[1]


def section(markdown, heading):
    return Rendered(markdown.partition(f"### {heading}\n")[2].partition("\n### ")[0]).text()


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_title_names_the_week_and_no_markdown_is_left_showing(language):
    title, markdown = render_digest(full_digest("x"), tracker=TRACKER, language=language)

    assert title.endswith("2026-W30")
    assert not set(Rendered(markdown).text(outside="pre")) & set("*_`[]{}#|")


def test_it_opens_with_the_week_in_figures():
    text = Rendered(body(hazard(3, recurrence_of=1), hazard(2), fixed(1, weeks_ago=1))).text()

    assert text.startswith(
        "2 new hazards among the 40 issues opened from 2026-07-20 to 2026-07-26; the week before "
        "had 1.\n1 may have come back after a fix · 1 closed · 2 hazards open in all\n"
    )


def test_chart_and_table_show_the_same_weeks():
    markdown = body(hazard(1, weeks_ago=7), hazard(2), hazard(3), hazard(4, "poison-message"))

    assert 'x-axis ["W23", "W24", "W25", "W26", "W27", "W28", "W29", "W30"]' in markdown
    assert 'line "state-lifecycle" [1, 0, 0, 0, 0, 0, 0, 2]' in markdown
    assert 'line "retry-storm" [0, 0, 0, 0, 0, 0, 0, 1]' in markdown
    assert "stale lock | 1 | · | · | · | · | · | · | ▲ **2** | 3 |" in markdown


def test_weeks_with_no_new_hazard_fold_the_chart():
    rendered = Rendered(body(fixed(1, weeks_ago=30), week=Week(2026, 30)))

    assert "xychart-beta" in rendered.text(inside="details")


def test_it_leads_with_outbreaks_and_returns_and_gives_each_fault_one_place():
    back = fixed(1, weeks_ago=9, closed_at=TUESDAY - timedelta(weeks=8)), hazard(2)
    burst = [
        hazard(n, title="Blank page", patterns=(), created_at=TUESDAY + timedelta(hours=n))
        for n in range(3, 10)
    ]

    markdown = body(*back, *burst, groups=[(1, 2), range(3, 10)])

    assert re.findall("### (.*)", markdown)[:3] == [
        "Outbreaks",
        "Came back after a fix",
        "What to fix next",
    ]
    assert "7 reports within 6 hours: issue 9, issue 8" in section(markdown, "Outbreaks")
    first, second = section(markdown, "What to fix next").split("issue 1 · Cannot start")
    assert "7 open of 7 reports, 7 new" in first
    assert "usual fix" not in first
    assert Wording("en").advice("stale-lock").common_fix in second


def test_hazards_say_their_age():
    cases = hazard(1, weeks_ago=120), hazard(2, weeks_ago=10, verdict="confirmed"), hazard(3)

    ages = re.findall(r"stale lock · (.*)", section(body(*cases), "Other hazards"))

    assert ages == ["new", "2 months old · confirmed", "2 years old"]


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_first_digest_names_the_command_that_labels_the_backlog(language):
    first = digest(hazard(1, weeks_ago=30), is_backlog=True)

    title, markdown = render_digest(first, tracker=TRACKER, language=language)

    assert "2026" not in title
    assert "`/ark backlog`" in markdown


def test_a_teams_own_pattern_is_counted_and_named():
    team = TeamAdvice("shard drift", "Compare the maps.", "Reload the map.", None)
    taxonomy = PATTERNS | {"drift": Pattern("drift", "state-lifecycle", "", team=team)}

    markdown = body(hazard(1, "drift"), hazard(2, "drift"), groups=[(1, 2)], taxonomy=taxonomy)

    assert "The usual fix: Reload the map." in markdown
    assert "shard drift | · | · | · | · | · | · | · | ▲ **2** | 2 |" in markdown


def test_recurrences_and_closings_name_their_fixes():
    markdown = body(
        fixed(1, weeks_ago=4),
        Case(2, "Check the start time", "pull", "closed"),
        hazard(3, recurrence_of=1),
        hazard(4, recurrence_of=2),
    )

    came_back = section(markdown, "Came back after a fix")
    assert "Reported again after pull request 501 fixed issue 1: issue 3" in came_back
    assert "Reported again after pull request 2 was closed: issue 4" in came_back
    assert "fixed by pull request 501" in section(markdown, "Closed this week")


def test_a_few_possible_findings_stand_apart():
    markdown = body(*(hazard(n, patterns=(), possible=("latched-guard",)) for n in range(1, 30)))

    assert section(markdown, "Worth a look").count("latched guard") == 5
    assert markdown.startswith("**No new hazards**")


def test_the_record_is_shown_where_there_is_one():
    assert "4 confirmed · 1 dismissed · 👍 7 · 👎 2" in body(
        hazard(1), feedback=Feedback(4, 1, 7, 2)
    )
    assert "record" not in body(hazard(1))


def test_closings_without_a_date_are_owned_up_to():
    markdown = body(fixed(1, closed_at=None))

    assert "closed, fixed by" in section(markdown, "Other hazards")
    assert "closed at an unknown date (1)" in markdown


@pytest.mark.parametrize("tracker", [None, Tracker("example/harbor", "https://example.ghe.com")])
def test_nothing_is_linked_where_a_link_would_leave_a_backlink(tracker):
    rendered = Rendered(render_digest(full_digest("x"), tracker=tracker, language="en")[1])

    assert rendered.links == []
    assert "#" not in rendered.text(outside="code")


def test_every_link_goes_through_the_redirect():
    links = Rendered(render_digest(full_digest("x"), tracker=TRACKER, language="en")[1]).links

    assert {link.split("/")[2] for link in links} == {"redirect.github.com"}


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_huge_tracker_fits_and_says_what_was_left_out(language):
    cases = [
        (fixed if number % 5 == 0 else hazard)(
            number,
            title="a ``` " * 50,
            patterns=tuple(PATTERNS),
            weeks_ago=0 if number > 18_000 else 1 + number % 300,
            recurrence_of=5,
        )
        for number in range(1, 20_001)
    ]
    tracker = Tracker(f"{'o' * 39}/{'r' * 100}")

    _, markdown = render_digest(
        digest(*cases, groups=[range(n, n + 100) for n in range(1, 3_000, 100)]),
        tracker=tracker,
        language=language,
    )

    assert len(markdown) < 60_000
    assert markdown.count("16,000") > len(PATTERNS)
    assert re.search(r"19,99\d", markdown)
