from dataclasses import replace

import pytest

from classifiers.corrections import Ruling, obey_ruling, within
from classifiers.patterns import PATTERNS, TeamAdvice
from classifiers.values import (
    Case,
    CodeLink,
    Diagnosis,
    Evidence,
    Examination,
    Group,
    LogProblem,
    Observation,
    Particulars,
    PublicCase,
    Related,
    Release,
    Step,
)
from templates.comment import render_comment, render_new_member, render_related, render_retraction
from templates.wording import Wording
from tests.templates.rendered import Rendered
from tests.templates.samples import (
    KINDS,
    LANGUAGES,
    LOG_PROBLEMS,
    TRACKER,
    examination,
    finding,
    fixed,
    full_examination,
    hazard,
    team_examination,
)


def read(*findings, asked=False, **fields):
    return Rendered(render_comment(examination(*findings, **fields), tracker=TRACKER, asked=asked))


def observed(observation, language="en"):
    evidence = (Evidence("app.log", "ERROR", 212, observation),)
    return read(finding(evidence=evidence), language=language).text(inside="blockquote")


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("pattern", PATTERNS.values(), ids=PATTERNS)
def test_a_finding_shows_its_evidence_and_check_and_folds_its_advice(pattern, language):
    comment = read(finding(pattern.id), language=language)

    advice = Wording(language).advice(pattern.id)
    in_sight = comment.text(outside="details")
    assert f"{pattern.family} / {pattern.id}" in in_sight
    assert "the lock is still held" in comment.text(inside="blockquote")
    assert Rendered(advice.check).text().strip() in in_sight
    assert "/ark dismiss" in in_sight
    for part in (advice.stopgap, advice.fix, advice.prevention):
        assert Rendered(part).text().strip() in comment.text(inside="details")


def test_a_possible_finding_is_only_for_someone_who_asked():
    findings = (finding("poison-message", "possible"), finding())

    assert "poison" not in read(*findings).text()
    text = read(*findings, asked=True).text()
    assert text.index("Likely: stale lock") < text.index("Possible: poison message")
    assert "Possible: poison message" in read(*findings, asked=True).text(inside="details")


def test_with_no_finding_and_no_lead_it_asks_for_nothing_and_says_what_is_related():
    related = (Related(Case(3, "Slow start"), 0.7, shown=True),)

    text = read(asked=True, related=related).text()

    assert "No known hazard" in text
    assert "/ark diagnose" not in text
    assert "issue 3 · Slow start\nopen · similar description" in text
    assert "Stopgap" not in text


def test_after_a_dismissal_it_asks_for_no_log():
    text = read(asked=True, decided_by="maintainer").text()

    assert "A maintainer dismissed" in text
    assert "log" not in text


@pytest.mark.parametrize(
    ("patterns", "times"),
    [(["poison-message"], 0), (["stale-lock"], 1), (["stale-lock", "latched-guard"], 1)],
)
def test_proof_of_state_is_stated_once_where_it_applies(patterns, times):
    assert read(*map(finding, patterns)).text().count("Proof of state") == times


@pytest.mark.parametrize(
    ("observation", "words"),
    [
        (
            Observation("same-failure", 214, "update 8841", 10_800),
            "update 8841 failed 214 times in 3 h with the same message\nERROR — app.log, line 212",
        ),
        (
            Observation("flat-retries", 1200, None, 300, 0.25),
            "1,200 retries in 5 min, 250 ms apart",
        ),
        (Observation("endless-retries", 90, seconds=260_000), "90 retries in 3 days, with growing"),
        (Observation("repeated-effect", 2, "order 5"), "is logged twice for order 5"),
        (Observation("guard-stays-shut", 9, seconds=45.2), "refused work 9 times in 45 s, and"),
    ],
)
def test_an_observation_is_put_into_words(observation, words):
    assert words in observed(observation)


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("kind", KINDS)
def test_every_observation_reads_well_with_and_without_its_details(kind, language):
    bare = observed(Observation(kind, 17), language)
    full = observed(Observation(kind, 17, "job 4", 60, 2, "restart"), language)

    assert "job 4" in full
    assert not any(slip in text for text in (bare, full) for slip in ("None", "**", "…", ", ,"))


@pytest.mark.parametrize("language", LANGUAGES)
def test_no_markdown_is_left_showing(language):
    text = Rendered(render_comment(full_examination("x", language), tracker=TRACKER)).text()

    assert not set(text) & set("*`[]{}#")


def test_related_cases_give_state_fix_reason_and_recurrence():
    comment = read(
        finding(),
        related=(
            Related(fixed(8), 0.9, True, "same-error", "held by pid", recurrence=True),
            Related(Case(9, "Check start time", "pull"), 0.8, True, "same-mechanism", "stale-lock"),
            Related(Case(10, "Too weak to show"), 0.1, shown=False),
        ),
    )

    text = comment.text()
    assert "may have come back: closed, fixed by pull request 508 · same error: held by pid" in text
    assert "pull request 9 · Check start time\nmerged · same mechanism (stale lock)" in text
    assert comment.links == [
        f"https://redirect.github.com/example/harbor/{path}"
        for path in ("issues/8", "pull/508", "pull/9")
    ]


def test_public_cases_lead_to_their_fix():
    issue, pull = (f"https://github.com/example/quay/{path}" for path in ("issues/1", "pull/2"))
    cases = [PublicCase(url, "example/quay", (), "It hung.", (pull,)) for url in (issue, pull)]

    text = read(finding(), cases=tuple(cases)).text()

    assert "example/quay issue 1, fixed by pull request 2 · It hung." in text
    assert "example/quay pull request 2, a merged fix · It hung." in text


@pytest.mark.parametrize(
    ("fields", "decided_by", "words"),
    [
        ({}, "built-in", "built-in model"),
        ({"basis": "reviewer"}, "reviewer", "reviewer, a language model"),
        ({"basis": "precedent", "precedent": 12}, "built-in", "Inherited from issue 12"),
        ({"basis": "signature"}, "built-in", "the project's own signatures"),
        ({"basis": "maintainer", "evidence": ()}, "maintainer", "Confirmed: stale lock"),
    ],
)
def test_it_says_what_a_finding_rests_on(fields, decided_by, words):
    assert words in read(finding(**fields), decided_by=decided_by).text()


@pytest.mark.parametrize("language", LANGUAGES)
def test_each_unread_log_is_named_with_a_reason_of_its_own(language):
    comments = {
        read(finding(), log_problems=(LogProblem("app.zip", why),), language=language).text()
        for why in LOG_PROBLEMS
    }

    assert len(comments) == len(LOG_PROBLEMS)
    assert all("app.zip" in comment for comment in comments)


def test_a_truncation_is_stated():
    assert "only part of it was read" in read(finding(), truncated=True).text()
    assert "only part" not in read(finding()).text()


def test_a_change_of_score_alone_does_not_change_the_comment():
    def comment(score):
        related = (Related(fixed(8), score, True),)
        return read(replace(finding(), confidence=score), related=related).text()

    assert comment(0.81) == comment(0.99)


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("text", ["a ``` " * 5000, "@ a " * 5000], ids=["fences", "mentions"])
def test_the_largest_comment_stays_short(text, language):
    comment = render_comment(full_examination(text, language, times=50), tracker=TRACKER)

    assert len(comment) < 60_000
    assert len(Rendered(comment).text(outside="details").split("\n")) < 70


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_retraction_says_why(language):
    assert "`/ark set <pattern>`" in render_retraction(language, dismissed=True)
    assert "`/ark diagnose`" in render_retraction(language, dismissed=False)


def test_a_variant_brings_its_own_advice_with_the_reports_values():
    text = read(finding(variant="reused-pid", particulars=Particulars(pid=4821))).text()

    assert "Likely: stale lock (reused PID)" in text
    assert "ps -o lstart= -p 4821" in text
    assert "Store the owner's start time" in text
    assert "usual causes" not in text
    assert "usual causes: dead owner; reused PID; leaked by a live owner." in read(finding()).text()


@pytest.mark.parametrize(("language", "backoff"), [("en", "backoff"), ("zh", "退避")])
def test_no_backoff_is_advised_for_what_can_never_succeed(language, backoff):
    refused = finding(
        "unbounded-retry", variant="permanent-error", particulars=Particulars(status=413)
    )

    text = read(refused, language=language).text()

    assert "HTTP 413" in text
    assert backoff not in text


def test_the_chain_is_labelled_linked_and_not_repeated_by_the_other_evidence():
    url = "https://github.com/example/harbor/issues/3#issuecomment-5"
    chain = (
        Step("trigger", Evidence("comment", "After the power cut", url=url)),
        Step("leftover", Evidence("body", "the lock is still held")),
    )
    evidence = (Evidence("body", "So the lock is still held."), Evidence("title", "Cannot start"))

    comment = read(finding(chain=chain, evidence=evidence))

    assert comment.text(inside="blockquote").strip().split("\n") == [
        "Trigger: After the power cut — comment",
        "Left behind: the lock is still held — description",
    ]
    assert comment.links == [url]


def test_a_cause_stands_before_its_effect():
    effect = finding("poison-message", caused_by="orphaned-status")

    text = read(effect, finding("orphaned-status")).text()

    assert text.index("Likely: orphaned status") < text.index("Likely: poison message")
    assert "follow from the orphaned status" in text
    assert "follow from" not in read(effect, finding("orphaned-status", "possible")).text()


def test_two_findings_are_called_separate_once_and_only_if_they_are():
    lock = finding(independent_of=("lost-work",))
    loss = finding("lost-work", independent_of=("stale-lock",))

    assert read(lock, loss).text().count("separate faults") == 1
    assert "separate faults" not in read(finding(), finding("lost-work")).text()


def test_the_check_invites_an_answer_until_there_is_one():
    answered = read(finding(level="possible", answer="dismissed"), asked=True).text()

    assert "/ark confirm" in read(finding()).text()
    assert "The reporter answered that the check does not confirm it." in answered
    assert "/ark confirm" not in answered


def test_with_no_finding_it_names_the_output_that_would_decide():
    diagnosis = Diagnosis((), {}, leading=("stalled-worker", "orphan-process"))

    text = Rendered(render_comment(Examination(diagnosis), asked=True)).text()

    assert "Stalled worker. The last log lines" in text
    assert "ps -eo" in text


def test_a_report_that_it_cannot_read_is_not_said_to_show_no_hazard():
    text = render_comment(Examination(Diagnosis((), {}, readable=False)), asked=True)

    assert "cannot read" in text
    assert "No known hazard" not in text


@pytest.mark.parametrize(
    ("standing", "opening"),
    [
        ("older", "This may be fixed already, in v2.0. This report names 1.9"),
        ("newer", "This may have come back. This report names 1.9"),
        ("unknown", "Likely: stale lock"),
    ],
)
def test_it_leads_with_where_the_reports_version_stands(standing, opening):
    release = Release("v2.0", "https://github.com/example/harbor/releases/v2.0", "1.9", standing)
    related = (Related(Case(3, "Open"), 0.9, True), Related(fixed(8), 0.8, True, release=release))

    text = read(finding(), related=related).text().strip()

    assert text.startswith(opening)
    assert "fixed by pull request 508 · released in v2.0" in text
    assert text.index("issue 8 ·") < text.index("issue 3 ·")


def test_it_says_where_to_look_and_why():
    url = "https://github.com/example/harbor/blob/0a1b/src/lock.py#L12"

    comment = read(finding(), code=(CodeLink("src/lock.py", url, "frame", 12),))

    assert "Where to look: src/lock.py:12 (in the stack trace)" in comment.text()
    assert comment.links == [url]


def test_a_recurring_fault_is_named_and_listed_on_request():
    cases = (fixed(1), hazard(2, repository="example/sdk"), hazard(3))
    found = examination(finding(), group=Group(cases, cases[1], None, cases[0], cases[2:]))
    comment, listing, note = (
        Rendered(render(found, tracker=TRACKER))
        for render in (render_comment, render_related, render_new_member)
    )

    for page in (comment, listing, note):
        assert "one of 3 reports that look like one fault, the first from 2026-07-21" in page.text()
        assert "closed as fixed by pull request 501; 1 was opened after that" in page.text()
        assert "https://redirect.github.com/example/sdk/issues/2" in page.links
    assert "issue 3 · Cannot start · open" in listing.text()
    assert "issue 3" not in note.text()


def test_two_reports_are_no_recurring_fault():
    cases = (hazard(1), hazard(2))

    assert "found no related" in render_related(examination(group=Group(cases, cases[0])))


def test_another_issues_title_is_masked():
    related = (Related(Case(3, "Login fails with password=Zq8xLw41pT"), 0.7, shown=True),)

    assert "Zq8xLw41pT" not in read(finding(), related=related).text()


def test_a_teams_pattern_shows_its_own_check_fix_and_runbook():
    url = "https://wiki.example/runbooks?id=7&v=2"
    advice = TeamAdvice("shard drift", "Run `shardctl status` twice.", "Reload the map.", url)

    comment = Rendered(render_comment(team_examination(advice)))

    assert "Likely: shard drift" in comment.text()
    assert "To confirm: Run shardctl status twice. Runbook" in comment.text()
    assert "Reload the map." in comment.text(inside="details")
    assert "Stopgap" not in comment.text()
    assert comment.links == [url]


def test_a_teams_pattern_with_no_fix_folds_nothing():
    assert "<details>" not in render_comment(team_examination(TeamAdvice("drift", "Look.")))


def test_a_confirmed_pattern_that_was_removed_does_not_read_as_dismissed():
    confirmed = obey_ruling(Diagnosis((), {}), Ruling("confirmed", ("shard-drift",)))

    text = render_comment(Examination(within(confirmed, PATTERNS)), asked=True)

    assert "no longer defines" in text
    assert "dismissed" not in text
