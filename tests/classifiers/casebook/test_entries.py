import json

import pytest

from classifiers.casebook import load_casebook
from classifiers.casebook.entries import MAX_FILE_BYTES, read_entries
from classifiers.casebook.matching import SHIPPED
from classifiers.patterns import PATTERNS

GOOD = {
    "url": "https://wiki.example.com/incidents/7",
    "repo": "acme/shop",
    "patterns": ["stale-lock"],
    "summary": "A lock outlived its owner.",
}


def line(**changes):
    return json.dumps(GOOD | changes).encode()


def test_a_byte_order_mark_crlf_and_blank_lines_are_fine(tmp_path):
    path = tmp_path / "own.jsonl"
    path.write_bytes(b"\xef\xbb\xbf" + line() + b"\r\n\r\n" + line() + b"\r\n")

    assert [entry.case.url for entry in read_entries(path)] == [GOOD["url"]] * 2


@pytest.mark.parametrize(
    ("bad", "complaint"),
    [
        (b"{", "not JSON"),
        (b"[]", "JSON object"),
        (b"\xff", "utf-8"),
        (line(sumary="x"), "unknown key 'sumary'"),
        (line(summary=""), "'summary' is missing"),
        (line(repo=3), "must be a string"),
        (line(patterns="stale-lock"), "list of strings"),
        (line(patterns=["stale"]), "unknown pattern"),
        (line(url="javascript:alert(1)"), "web address"),
        (line(fixes=["https://example.com/a) @all"]), "web address"),
        (line(well_known="yes"), "true or false"),
    ],
)
def test_a_bad_line_is_named(tmp_path, bad, complaint):
    path = tmp_path / "own.jsonl"
    path.write_bytes(line() + b"\n" + bad)

    with pytest.raises(ValueError, match=f"own.jsonl, line 2: .*{complaint}"):
        load_casebook(path)


def test_a_missing_or_oversized_file_is_refused(tmp_path):
    path = tmp_path / "own.jsonl"
    with pytest.raises(ValueError, match="Cannot read"):
        load_casebook(path)

    path.write_bytes(b"\n" * (MAX_FILE_BYTES + 1))
    with pytest.raises(ValueError, match="larger than"):
        load_casebook(path)


def test_the_shipped_cases_hold_the_reference_cases_and_fixes_for_every_pattern():
    cases = [entry.case for entry in read_entries(SHIPPED)]
    fixes = {
        case.url.rpartition("/")[2]: [fix.rpartition("/")[2] for fix in case.fixes]
        for case in cases
        if case.repo == "openclaw/openclaw"
    }

    assert fixes["113434"] == ["114056", "114401", "114478"]
    assert fixes["115326"] == ["118311"]
    assert fixes["74346"] == ["74361"]
    assert {"114234", "114255"} <= fixes.keys()
    assert {pattern for case in cases if case.fixes for pattern in case.patterns} == set(PATTERNS)
