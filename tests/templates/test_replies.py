import pytest

from bot.github.commands import COMMANDS, parse_commands
from classifiers.patterns import PATTERNS
from templates import replies
from templates.comment import render_retraction
from tests.templates.rendered import Rendered
from tests.templates.samples import LANGUAGES

pytestmark = pytest.mark.parametrize("language", LANGUAGES)
URL = "https://github.com/example/harbor/issues/7#issuecomment-99"


def test_commands_stand_only_in_code(language):
    for reply in (
        replies.render_help(language),
        replies.render_reply(language, "unknown-command", suggestion=None),
        replies.render_reply(language, "unknown-pattern", suggestion=None, taxonomy=PATTERNS),
        replies.render_reply(language, "not-for-bystanders", command="/ark diagnose"),
        replies.render_reply(language, "not-allowed", command="/ark confirm"),
        replies.render_reply(language, "rate-limited"),
        replies.render_reply(language, "nothing-to-confirm"),
        replies.render_reply(language, "bad-week"),
        render_retraction(language, dismissed=True),
        render_retraction(language, dismissed=False),
    ):
        assert "/ark" in Rendered(reply).text(inside="code")
        assert "/ark" not in Rendered(reply).text(outside="code")
        assert parse_commands(reply) == ()


def test_help_has_a_row_for_every_command_and_pattern(language):
    tables = Rendered(replies.render_help(language)).text(inside="td")

    assert all(f"/ark {command}" in tables for command in COMMANDS)
    assert all(pattern in tables for pattern in PATTERNS)


def test_a_mistyped_command_gets_one_line(language):
    reply = replies.render_reply(language, "unknown-command", suggestion="/ark diagnose")

    assert "`/ark diagnose`" in reply
    assert len(reply.splitlines()) == 1


def test_a_mistyped_pattern_gets_the_suggestion_and_the_list(language):
    reply = replies.render_reply(
        language, "unknown-pattern", suggestion="stale-lock", taxonomy=PATTERNS
    )

    assert reply.count("`stale-lock`") == 2
    assert all(f"`{pattern}`" in reply for pattern in PATTERNS)


def test_the_pointer_links_the_comment(language):
    assert Rendered(replies.render_pointer(language, URL)).links == [URL]


def test_config_problems_are_listed_by_line_and_bounded(language):
    problems = [(None, "It is too large."), *((n, "Unknown key " * 999) for n in range(41, 999))]

    title, body = replies.render_config_problems(language, problems)

    assert ".github/ark.yml" in title
    first, second, *_, last = [line for line in body.splitlines() if line.startswith("- ")]
    assert "It is too large." in first
    assert "41" in second
    assert "939" in last
    assert len(body) < 60_000
