from pathlib import Path
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.config.parsing import MAX_CONFIG_BYTES, ConfigError, ConfigFile, combine, load_config
from bot.config.repository import Config

EVERYTHING = """\
mode: label
ignore_patterns: [overlapping-poll]
skip_labels: [Question]
skip_authors: ["renovate[bot]", "@Mallory"]
labels:
  retry-storm: storm
  poison-message: 毒消息
max_comments_per_hour: 5
signatures:
  "E4012: lease not released": stale-lock
reviewer: no
language: zh
digest:
  enabled: off
  day: Friday
  hour: 08
  timezone: asia/shanghai
"""


def parse_config(data):
    return combine(ConfigFile(".github/ark.yml", data))


def problems(text):
    with pytest.raises(ConfigError) as raised:
        parse_config(text.encode() if isinstance(text, str) else text)
    return raised.value.problems


def test_every_key_is_read():
    config = parse_config(EVERYTHING.encode())
    assert config.model_dump(mode="json", exclude_unset=True) == {
        "mode": "label",
        "ignore_patterns": ["overlapping-poll"],
        "skip_labels": ["Question"],
        "skip_authors": ["renovate[bot]", "@Mallory"],
        "labels": {"retry-storm": "storm", "poison-message": "毒消息"},
        "max_comments_per_hour": 5,
        "signatures": {"E4012: lease not released": "stale-lock"},
        "reviewer": False,
        "language": "zh",
        "digest": {"enabled": False, "day": "friday", "hour": 8, "timezone": "Asia/Shanghai"},
    }
    assert (config.digest.weekday, config.digest.zone) == (4, ZoneInfo("Asia/Shanghai"))


@pytest.mark.parametrize("text", ["", EVERYTHING])
def test_survives_being_stored(text):
    config = parse_config(text.encode())
    assert Config.model_validate(config.model_dump(mode="json")) == config


@pytest.mark.parametrize("text", ["", "\n", "# later\n", "---\n", "{}", "labels:\ndigest:\n"])
def test_saying_nothing_gives_the_defaults(text):
    assert parse_config(text.encode()) == Config()


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_on_windows(encoding):
    saved = EVERYTHING.replace("\n", "\r\n").encode(encoding)
    assert parse_config(saved) == parse_config(EVERYTHING.encode())


def test_a_label_copied_from_a_web_page_still_matches():
    assert parse_config("skip_labels: help\u00a0wanted".encode()).skips("ada", ["help wanted"])


def test_yaml_guesses_no_types():
    config = parse_config(b"mode: off\nskip_labels: [no, 1.10, 2026-01-01]\nskip_authors: 007")
    assert config.mode == "off"
    assert config.skip_labels == ("no", "1.10", "2026-01-01")
    assert config.skip_authors == ("007",)


def test_a_patterns_label_comes_before_its_familys():
    config = parse_config(EVERYTHING.encode())
    assert config.label_for("poison-message") == "毒消息"
    assert config.label_for("unbounded-retry") == "storm"
    assert config.label_for("stale-lock") == "hazard: state-lifecycle"


@pytest.mark.parametrize(
    ("author", "labels", "skipped"),
    [
        ("ada", ["bug"], False),
        ("ada", ["bug", "QUESTION"], True),
        ("mallory", [], True),
        ("Renovate[bot]", [], True),
        ("app/renovate", [], True),
    ],
)
def test_skips(author, labels, skipped):
    assert parse_config(EVERYTHING.encode()).skips(author, iter(labels)) is skipped


@pytest.mark.parametrize(
    ("text", "line", "said"),
    [
        ("mode: label\nskip-labels: [a]", 2, 'Did you mean "skip_labels"?'),
        ("digest:\n  time_zone: UTC", 2, 'Did you mean "timezone"?'),
        ("digest:\nhour: 7", 2, 'belongs under "digest"'),
        ("ignore_patterns:\n- stale-lock\n- stale_handle", 3, 'Did you mean "stale-handle"?'),
        ("labels:\n  retry-strom: x", 2, 'Did you mean "retry-storm"?'),
        ("labels:\n  stale-lock: " + "x" * 51, 2, "1 to 50 characters"),
        ("labels:\n  stale-lock: #lock", 2, "has no value"),
        ("labels:\n  stale-lock: hazard: lock", 2, "in quotes"),
        ("skip_labels:\n  - type: question", 2, "in quotes"),
        ("skip_authors: [renovate[bot]]", 1, "in quotes"),
        ('skip_labels: ["a\\0b"]', 1, "control characters"),
        ("signatures:\n  '': stale-lock", 2, "4 to 500 characters"),
        ("mode: false", 1, "off, on-command, label, comment"),
        ("mode: off\n\nmode: label", 3, "already set on line 1"),
        ("reviewer: perhaps", 1, "true or false"),
        ("max_comments_per_hour: -1", 1, "at least 0"),
        ("digest: off", 1, "enabled: false"),
        ("digest:\n  hour: 24", 2, "at most 23"),
        ("digest:\n  hour: 9:30", 2, "a whole number"),
        ("digest:\n  timezone: Berlin", 2, '"Europe/Berlin"?'),
        ("digest:\n  timezone: GMT+8", 2, "Use a name such as"),
        ("digest:\n\thour: 3", 2, "not tabs"),
        ("mode: 'off\nreviewer: no\n", 1, "Not valid YAML"),
        ("mode:\u00a0off\nreviewer: no", 2, "no-break spaces"),
        ("- mode: off", 1, '"key: value"'),
        ("mode: " + "[" * 5000, None, "nested too deeply"),
        ('mode: "\\UFFFFFFFF"', None, "UTF-8"),
        (b"skip_labels: [caf\xe9]", None, "UTF-8"),
        ("#" * (MAX_CONFIG_BYTES + 1), None, "larger than 64 KiB"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_problem_is_named_with_its_line(text, line, said):
    [(found_line, message)] = problems(text)
    assert found_line == line
    assert said in message


def test_all_problems_come_at_once_in_order():
    assert [line for line, _ in problems("nope: 1\nlanguage: fr\nmode: on\nmode: on")] == [
        1,
        2,
        3,
        4,
    ]


def test_a_flood_of_problems_is_cut_short():
    found = problems("".join(f"key{number}: 1\n" for number in range(100)))
    assert found[20:] == [(None, "There are 80 more problems.")]


def test_aliases_repeat_text_but_cannot_multiply():
    config = parse_config(b"labels: {stale-lock: &name stuck, latched-guard: *name}")
    assert config.label_for("latched-guard") == "stuck"
    bomb = "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(60))
    for text in (bomb, "labels: &self {stale-lock: *self}"):
        assert "alias" in problems(text)[0][1]


PIECES = [*Config.model_fields, "hour", "stale-lock", ": ", "\n", "\n  ", "- ", *"[]{}\"'?*&!|~1,"]


@given(st.lists(st.sampled_from(PIECES)).map("".join).map(str.encode) | st.binary())
def test_any_file_is_either_storable_or_explained(data):
    try:
        config = parse_config(data)
    except ConfigError as error:
        found = error.problems
    else:
        assert Config.model_validate(config.model_dump(mode="json")) == config
        return
    assert found
    assert all(message.isprintable() for _, message in found)


def test_no_file_means_the_defaults():
    assert load_config(None) == Config()


def test_the_manuals_example_is_valid_and_shows_every_key():
    page = (Path(__file__).parents[3] / "docs" / "configuration.md").read_text(encoding="utf-8")
    example = page.partition("```yaml\n")[2].partition("```")[0]
    assert parse_config(example.encode()).model_fields_set == set(Config.model_fields)
