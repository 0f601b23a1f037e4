import json
import re
from pathlib import Path

import pytest

from tests.bot.cli.running import LOCK_BODY, LOCK_TITLE, ark, ark_json, likely

EXAMPLE = Path(__file__).parents[3] / "examples" / "tracker.jsonl"
ISSUES = [json.loads(line) for line in EXAMPLE.read_text("utf-8").splitlines()]
OUTBREAK = [one["number"] for one in ISSUES if "unknown session" in one["body"]]


def export(name, records):
    Path(name).write_text(json.dumps(records))
    return name


def without(*fields):
    return [{key: value for key, value in one.items() if key not in fields} for one in ISSUES]


def test_json_is_one_object_with_the_groups_and_the_hazards():
    [health] = ark_json("report", EXAMPLE)
    assert not Path("ark-report.html").exists()
    assert (health["repositories"], health["issues"]) == (["example/harbor"], len(ISSUES))
    assert all(len(group["numbers"]) >= 3 for group in health["recurring"])
    [outbreak] = [group for group in health["recurring"] if group["outbreak"]]
    assert outbreak["numbers"] == OUTBREAK
    assert outbreak in health["fix_first"][:2]
    assert any(group["came_back"] and group["fixed_by"] for group in health["recurring"])
    assert any(group["pattern"] is None for group in health["recurring"])

    scanned = {one["number"]: one["findings"] for one in ark_json("scan", EXAMPLE) if likely(one)}
    assert {one["number"]: one["findings"] for one in health["hazards"]} == scanned
    for name, family in health["families"].items():
        members = [
            findings
            for findings in scanned.values()
            if any((one["family"], one["level"]) == (name, "likely") for one in findings)
        ]
        assert sum(family["counts"]) == family["hazards"] == len(members)


@pytest.mark.parametrize("named", [True, False], ids=["repositories", "bare-files"])
def test_a_group_spans_sources_whose_numbers_clash(named):
    def part(name, issues):
        repo = {"repo": f"acme/{name}" if named else None}
        return export(name, [one | repo | {"number": n} for n, one in enumerate(issues, 1)])

    issues = without("fixed_by")
    sources = part("server", issues[::2]), part("sdk", issues[1::2])
    [health] = ark_json("report", *sources, "-o", "both.html")
    [outbreak] = [group for group in health["recurring"] if group["outbreak"]]
    assert outbreak["count"] == len(OUTBREAK)
    assert {one["repo"] for one in outbreak["members"]} == set(health["repositories"])
    page = Path("both.html").read_text("utf-8")
    anchors = re.findall(r' id="([^"]+)"', page)
    assert len(anchors) == len(set(anchors))
    assert set(re.findall(r'href="#([^"]+)"', page)) <= set(anchors)
    assert "sdk#" in page


def test_past_ten_repositories_the_smallest_stand_alone_and_keep_their_own_groups():
    outbreak = [one for one in ISSUES if one["number"] in OUTBREAK]
    large = [one | {"repo": f"acme/{n}"} for n in range(10) for one in ISSUES[:7]]
    [health] = ark_json("report", export("all.json", outbreak + large))
    assert OUTBREAK in [group["numbers"] for group in health["recurring"]]
    assert len({one["repo"] for one in health["recurring"][0]["members"]}) == 10


def test_an_export_without_dates_or_states_says_so():
    bare = export("bare.json", without("created_at", "closed_at", "state"))
    page = ark("report", bare, "-o", "-").stdout
    assert "The export has no dates" in page
    assert "all count as open" in page
    assert "<svg" not in page
    assert "unknown session" in page


def test_an_empty_tracker_gets_a_page_under_the_default_name():
    result = ark("report", export("none.json", []))
    assert (result.returncode, result.stderr) == (0, "Wrote ark-report.html.\n")
    assert "There are no issues" in Path("ark-report.html").read_text("utf-8")
    assert ark_json("report", "none.json")[0]["recurring"] == []


def test_the_configuration_gives_patterns_skips_and_the_language():
    Path("ark.yml").write_text(
        "language: zh\nskip_authors: ada\npatterns:\n  shard-drift:\n"
        "    name: shard <b>drift\n    family: retry-storm\n    signatures: [shard map is behind]\n"
        "    check: Run `shardctl <status>`.\n"
    )
    issues = [
        {"number": 1, "title": LOCK_TITLE, "body": LOCK_BODY, "author": "ada"},
        {"number": 2, "title": "`<put>` fails", "body": "E7731: shard map is behind"},
    ]
    [health] = ark_json("report", export("a.json", issues), "--config", "ark.yml", "-o", "a.html")
    assert [one["number"] for one in health["hazards"]] == [2]
    assert health["families"]["retry-storm"]["patterns"] == {"shard-drift": 1}
    page = Path("a.html").read_text("utf-8")
    assert "健康报告" in page
    assert "<code>shardctl &lt;status&gt;</code>" in page
    assert "<code>&lt;put&gt;</code> fails" in page
    assert "<b>drift" not in page
    shown = ark("scan", "a.json", "--config", "ark.yml").stdout
    assert re.search(r"^  shard-drift +1 ", shown, re.MULTILINE)


def test_a_bad_record_is_named_with_its_source_and_the_page_admits_it():
    sources = export("a.json", ISSUES[:1]), export("b.json", [ISSUES[1], {"number": 9}])
    result = ark("report", *sources, "-o", "-")
    assert result.returncode == 1
    assert "Bad record 2 (in the array at line 1) of b.json: title: missing" in result.stderr
    assert "This report is incomplete: 1 record was" in result.stdout


@pytest.mark.parametrize(
    ("output", "said"),
    [("a.json", "would be overwritten"), (".", "is a folder"), ("no/a.html", "folder is missing")],
)
def test_a_bad_output_is_refused_before_the_source_is_read(output, said):
    Path("a.json").write_text("damaged")
    result = ark("report", "a.json", "-o", output)
    assert (result.returncode, Path("a.json").read_text()) == (2, "damaged")
    assert said in result.stderr


def test_diagnose_writes_the_same_page_to_a_file_and_to_a_pipe():
    report = f"{LOCK_TITLE}\n\n{LOCK_BODY}"
    page = ark("diagnose", "-", "--html", stdin=report).stdout
    assert page.startswith("<!doctype html>")
    assert "To confirm" in page
    assert "/ark " not in page
    assert ark("diagnose", "-", "--html", "-o", "a.html", stdin=report).stdout == ""
    assert Path("a.html").read_text("utf-8") == page.removesuffix("\n")
    assert ark("diagnose", "-", "--html", "--json", stdin=report).returncode == 2
