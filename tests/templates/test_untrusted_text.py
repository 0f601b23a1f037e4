"""No text from a report, a casebook or a configuration can do anything but be read."""

import re
import unicodedata
from functools import cache

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from bot.github.commands import parse_commands
from classifiers.patterns import TeamAdvice
from classifiers.values import Evidence, LogProblem
from templates import replies
from templates.comment import render_comment, render_related
from templates.digest import render_digest
from templates.escaping import code, prose
from tests.templates.rendered import Rendered
from tests.templates.samples import (
    LANGUAGES,
    TRACKER,
    examination,
    finding,
    full_digest,
    full_examination,
    team_examination,
)

FRAGMENTS = [
    *("@octocat", "@example/team", "&#64;octocat", "someone@example.com", "mailto:a@example.com"),
    *("#12", "GH-12", "example/quay#12", "TICKET-12", "deadbeef", "a1b2c3d", "1234567"),
    *("https://github.com/example/quay/issues/12", "www.example.com", "www.", "WWW.", "(www.)"),
    *("![x](https://example.com/x.png)", "[x](y)", "[x]: y", "[^1]", "[ ]", "[!NOTE]", "<x:y>"),
    *("<img src=x>", "</details>", "</blockquote>", "</code>", "<script>", "&lt;", "&amp"),
    *("<!-- ark:diagnosis -->", "<!", "--", "<!\u200b--", "<!\x1b[0m--", "-->"),
    *("\n/ark dismiss\n", "/ark confirm", "\n", "\n\n", "\r", "\u2028", "\x85", "\t", "    "),
    *("`", "``", "```", "`" * 90, "\n```\n", "~~~", "`a`", "` `", "\\", "\\`", "$`", "$x$"),
    *("|", "\n| --- |\n", "\n===", "\n# ", "\n> ", "\n- ", "1.", "*", "**", "_", "~~", ":tada:"),
    *("%%{init}%%", '"]', "{{ 7 * 7 }}", "\x1b[31m", "\x1b]8;;x\x07", "\x00", "\x9b", "\ud83d"),
    *("\u202e", "\u2066", "\u200f", "\ufeff", " ", "word", "锁没有释放", "。", *"()'\":!&-+…"),
]
untrusted = st.lists(
    st.sampled_from(FRAGMENTS) | st.text(st.characters(), max_size=5), min_size=1, max_size=14
).flatmap(lambda parts: st.sampled_from(["".join(parts), " ".join(parts)]))

# What GitHub goes on to look for in the parsed text, everywhere but in code.
LIVE = re.compile(
    r"@|#\d|[a-z]-\d|\b[0-9a-f]{7,}\b|://|www\.|:\w+:|\$|(?<!\w)/ark", re.IGNORECASE | re.ASCII
)

PAGES = {
    "comment": lambda text, language: render_comment(
        full_examination(text, language), tracker=TRACKER, asked=True
    ),
    "related": lambda text, language: render_related(
        full_examination(text, language), tracker=TRACKER
    ),
    "team's pattern": lambda text, language: render_comment(
        team_examination(
            TeamAdvice(*[f"x {text}"] * 3), finding(), finding("lost-work"), language=language
        )
    ),
    "short comment": lambda text, language: render_comment(
        examination(finding(), log_problems=(LogProblem(text, "not-found"),), language=language)
    ),
    "digest": lambda text, language: "\n\n".join(
        render_digest(full_digest(text), tracker=TRACKER, language=language)
    ),
    "config": lambda text, language: replies.render_config_problems(
        language, [(3, text), (None, text)]
    )[1],
    "replies": lambda text, language: "\n".join(
        replies.render_reply(language, key, suggestion=text, command=text, taxonomy=[text])
        for key in ("unknown-command", "unknown-pattern", "not-allowed")
    ),
}


@cache
def harmless(page, language):
    return Rendered(PAGES[page]("harmless", language))


def assert_inert(markdown):
    rendered = Rendered(markdown)
    assert not LIVE.search(rendered.text(outside="code"))
    assert "<!--" not in markdown
    assert parse_commands(markdown) == ()
    categories = {unicodedata.category(character) for character in set(markdown) - {"\n"}}
    assert categories.isdisjoint({"Cc", "Cf", "Cs", "Zl", "Zp"})
    return rendered


@settings(max_examples=1000)
@given(untrusted, st.integers(2, 60))
def test_escaped_text_adds_nothing_but_code_spans(text, limit):
    rendered = assert_inert(f"a {code(text, limit)} b {prose(text, limit)} ({prose(text)}) c")

    assert rendered.structure == [("p", []), ("/p", [])]


@pytest.mark.parametrize("page", PAGES)
@settings(max_examples=60)
@given(untrusted.filter(bool), st.sampled_from(LANGUAGES))
@example(" ".join(FRAGMENTS[:12]), "en")
@example("锁/ark confirm", "zh")
def test_no_text_changes_the_elements_links_table_or_chart_of_a_page(page, text, language):
    rendered = assert_inert(PAGES[page](text, language))

    expected = harmless(page, language)
    assert rendered.structure == expected.structure
    for part in ("table", "pre"):
        assert rendered.text(inside=part).split() == expected.text(inside=part).split()


@given(untrusted)
def test_a_quote_never_leaves_its_quote(text):
    def comment(quote):
        evidence = (Evidence("body", f"x{quote}"),)
        return Rendered(render_comment(examination(finding(evidence=evidence))))

    rendered, expected = comment(text), comment("")

    assert rendered.text(outside="blockquote") == expected.text(outside="blockquote")
    assert rendered.text(outside="code") == expected.text(outside="code")


@given(untrusted)
def test_the_address_of_a_comment_cannot_leave_its_link(text):
    rendered = assert_inert(replies.render_pointer("en", f"https://github.com/{text}"))

    assert [tag for tag, _ in rendered.structure] == ["p", "a", "/a", "/p"]


@pytest.mark.parametrize(
    "raw", ["@octocat", "#12", "GH-12", "deadbeef", "<!-- x -->", "/ark help", "\x1b", "\u202e"]
)
def test_these_checks_notice_text_that_was_not_escaped(raw):
    with pytest.raises(AssertionError):
        assert_inert(f"x\n{raw}")
