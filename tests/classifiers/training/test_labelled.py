import gzip

import pytest

from classifiers.training.labelled import BadData, Labelled, read_labelled
from classifiers.values import Report

LINE = '{"title": "锁", "body": null, "patterns": ["stale-lock"], "repo": "a/b", "other": 1}\n'


def test_reads_plain_and_gzipped_lines(tmp_path):
    (tmp_path / "a.jsonl").write_text(f"{LINE}\n", encoding="utf-8-sig")
    (tmp_path / "a.jsonl.gz").write_bytes(gzip.compress(LINE.encode()))
    expected = [Labelled(Report("锁"), ("stale-lock",), repo="a/b")]
    assert read_labelled(tmp_path / "a.jsonl") == read_labelled(tmp_path / "a.jsonl.gz") == expected


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("{", "line 2: Invalid JSON"),
        ('{"title": "x"}', "line 2: patterns: Field required"),
        ('{"title": "x", "patterns": ["stale-look"]}', "line 2: .*unknown pattern 'stale-look'"),
    ],
)
def test_a_bad_line_is_named(line, message, tmp_path):
    (tmp_path / "a.jsonl").write_text(LINE + line, encoding="utf-8")
    with pytest.raises(BadData, match=message):
        read_labelled(tmp_path / "a.jsonl")


@pytest.mark.parametrize(
    ("name", "content"),
    [("a.gz", gzip.compress(LINE.encode())[:-9]), ("a.gz", b"{}"), ("a.jsonl", b"\xff\xfe{")],
    ids=["truncated gzip", "not gzip", "not UTF-8"],
)
def test_an_unreadable_file_is_named(name, content, tmp_path):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(BadData, match=name):
        read_labelled(tmp_path / name)


def test_a_verdict_on_a_teams_own_pattern_teaches_nothing_about_the_others(tmp_path):
    path = tmp_path / "export.jsonl"
    path.write_text(
        '{"title": "a", "patterns": ["shard-drift"], "verdict": "confirmed"}\n'
        '{"title": "b", "patterns": ["shard-drift", "stale-lock"], "verdict": "confirmed"}\n'
    )
    own, both = read_labelled(path)
    assert own.unsure
    assert (both.patterns, both.maybe) == (("stale-lock",), ())
