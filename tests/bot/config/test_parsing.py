import json
from pathlib import Path

import pytest

from bot.config.parsing import ConfigError, ConfigFile, combine
from tests.bot.cli.running import ark
from tests.bot.config.test_repository import parse_config

SHARD_DRIFT = b"""\
patterns:
  shard-drift:
    name: shard drift
    family: state-lifecycle
    signatures: ["E7731: shard map is behind"]
    check: >
      Compare the map versions
      with `shardctl status`.
"""
OWNERS = b"mode: label\nskip_labels: [a]\ndigest: {day: friday, hour: 3}\n" + SHARD_DRIFT


def test_a_repositorys_file_overrides_its_owners_key_by_key():
    own = b"mode: comment\nskip_labels: [b]\ndigest: {hour: 9}\nlabels: {shard-drift: drift}"
    config = combine(ConfigFile("owner", OWNERS), ConfigFile("own", own))
    assert (config.mode, config.skip_labels) == ("comment", ("b",))
    assert (config.digest.day, config.digest.hour) == ("friday", 9)
    assert config.label_for("shard-drift") == "drift"


@pytest.mark.parametrize("faulty", ["owner", "own"])
def test_a_mistake_names_its_file(faulty):
    files = [ConfigFile(name, b"mode: lable" * (name == faulty)) for name in ("owner", "own")]
    with pytest.raises(ConfigError, match=f'^{faulty}, line 1: mode: "lable"'):
        combine(*files)


def test_a_confidential_file_gives_its_settings_and_none_of_its_text():
    owners = ConfigFile("owner", OWNERS, confidential=True)
    config = combine(owners, ConfigFile("own", b"ignore_patterns: shard-drift"))
    assert (config.mode, config.patterns) == ("label", {})
    for files in (
        [ConfigFile("owner", b"mode: shard\nshard: 1", confidential=True)],
        [owners, ConfigFile("own", b"ignore_patterns: hard-rift")],
    ):
        with pytest.raises(ConfigError) as refusal:
            combine(*files)
        assert "shard" not in str(refusal.value)


def test_a_teams_pattern_joins_the_taxonomy():
    config = parse_config(SHARD_DRIFT)
    assert config.proofs == {"E7731: shard map is behind": "shard-drift"}
    assert config.label_for("shard-drift") == "hazard: state-lifecycle"
    check = config.taxonomy["shard-drift"].team.check
    assert check == "Compare the map versions with `shardctl status`."


@pytest.mark.parametrize(
    ("written", "typed", "line", "message"),
    [
        (b"shard-drift:", b"stale-lock:", 2, "is built in"),
        (b"shard-drift:", b"Shard Drift:", 2, "must be an id"),
        (b"state-lifecycle", b"state", 4, "is not a family"),
        (b"    name: shard drift\n", b"", 2, "patterns.shard-drift.name: this key is needed"),
        (b"name: shard drift", b"name: a\n    fixx: b", 4, 'Did you mean "fix"'),
        (b"name: shard drift", b"name: a\n    link: javascript:x", 4, "not a plain https://"),
        (b'["E7731: shard map is behind"]', b"[]", 5, "at least one"),
    ],
)
def test_a_mistake_in_a_teams_pattern(written, typed, line, message):
    with pytest.raises(ConfigError) as refusal:
        parse_config(SHARD_DRIFT.replace(written, typed))
    ((at, said),) = refusal.value.problems
    assert at == line
    assert message in said


def test_the_published_schema_is_the_models():
    published = Path(__file__).parents[3] / "docs" / "ark.schema.json"
    assert json.loads(ark("config", "schema").stdout) == json.loads(published.read_bytes())


def test_a_limit_that_two_files_pass_together_is_a_mistake_in_the_second():
    def signatures(name):
        lines = "".join(f"  {name} error {n}: stale-lock\n" for n in range(150))
        return ConfigFile(name, f"signatures:\n{lines}".encode())

    with pytest.raises(ConfigError, match="own, line 1: signatures: at most 200"):
        combine(signatures("owner"), signatures("own"))
