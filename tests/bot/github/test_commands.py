import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.github.commands import Command, parse_commands, without_commands


@pytest.mark.parametrize(
    "text",
    [
        "/ark diagnose",
        "/ARK Diagnose!",
        "  /ark\tdiagnose  ",
        "/ark\u00a0diagnose。",
        "Still broken.\r\n/ark diagnose\r\nThanks",
        "> it hangs\n\n/ark diagnose",
        "> it hangs\n>\n/ark diagnose",
        "> # Title\n/ark diagnose",
        "```\nlog\n```\n/ark diagnose",
        "- a step\n/ark diagnose",
        "/ark diagnose\n---",
        "a stray ` tick\n/ark diagnose",
        "a stray <!-- opening\n/ark diagnose",
        "`<!--`\n/ark diagnose\n`-->`",
        "<!-- note -->\n/ark diagnose <!-- why -->",
        '<img src="shot.png">\n/ark diagnose',
        "<details>\n\n```\nlog\n```\n</details>\n/ark diagnose",
        "\ue0007 is an icon\n/ark diagnose",
        "x\n" * 32_000 + "/ark diagnose",
    ],
    ids=lambda text: text[:40],
)
def test_a_command_on_a_line_of_its_own(text):
    assert parse_commands(text) == (Command("diagnose", ()),)


@pytest.mark.parametrize(
    "text",
    [
        "",
        "/arkansas",
        "/ark/bin/start failed",
        "try /ark diagnose",
        "> /ark diagnose",
        "> GitHub draws the next line in this quote\n/ark diagnose",
        "- > nested\n  /ark diagnose",
        "<blockquote>\n\n/ark diagnose\n\n</blockquote>",
        "`/ark diagnose`",
        "a `span that\n/ark diagnose\ngoes on`",
        "```\n/ark diagnose\n```",
        "~~~text\n/ark diagnose",
        "````\n```\n/ark diagnose\n````",
        "1. step\n   ```\n   /ark diagnose\n   ```",
        "    /ark diagnose",
        "<pre>\n/ark diagnose\n</pre>",
        "see <code>\n/ark diagnose\n</code>",
        "<!--\n\n/ark diagnose\n\n-->",
        "text <!--\n/ark diagnose\n-->",
    ],
)
def test_what_is_quoted_shown_or_hidden_triggers_nothing(text):
    assert parse_commands(text) == ()


def test_arguments():
    assert parse_commands("/ark set Stale-Lock,`poison-message`，latched-guard.") == (
        Command("set", ("stale-lock", "poison-message", "latched-guard")),
    )


def test_bare_is_help_and_a_typo_is_kept():
    assert parse_commands("/ark\n/ark diagnos") == (Command("help"), Command("diagnos"))


def test_repeats_are_dropped_before_the_limit_applies():
    text = "/ark help\n" * 9 + "".join(f"/ark {name}\n" for name in "abcdef")
    assert [command.name for command in parse_commands(text)] == ["help", *"abcd"]


def test_markdown_that_would_take_minutes_is_given_up():
    assert parse_commands(">#\na\n" * 13_000 + "\n/ark help") == ()


@given(
    st.lists(st.sampled_from(["/ark help", "\n", "\r", "`", "> ", "<!--", "-->", "</pre>", "x"]))
)
def test_a_fence_hides_anything(pieces):
    assert parse_commands(f"~~~\n{''.join(pieces)}\n~~~") == ()


def test_without_commands_keeps_the_other_lines_in_place():
    assert without_commands("a\n/ARK set stale-lock\n/arkansas") == "a\n\n/arkansas"


@pytest.mark.parametrize("depth", [10, 50])
def test_a_command_after_a_deeply_nested_list(depth):
    nested = "".join(f"{'  ' * level}- item\n" for level in range(depth))
    assert [one.name for one in parse_commands(f"{nested}\n/ark diagnose")] == ["diagnose"]
