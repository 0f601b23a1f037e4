import json

from bot.cli.json_output import diagnosis_line
from classifiers.values import CodeLink, Evidence, Group, Particulars, Step
from tests.templates.samples import examination, finding, fixed, hazard


def test_the_json_holds_what_the_comment_says():
    cases = (fixed(1), hazard(2, title="Fails with password=Zq8xLw41pT"), hazard(3))
    explained = finding(
        "poison-message",
        variant="blocks-queue",
        particulars=Particulars(item="job 7"),
        chain=(Step("trigger", Evidence("comment", "After a restart", url="https://a.example/c")),),
        caused_by="orphaned-status",
    )
    found = examination(
        explained,
        code=(CodeLink("spool.py", "https://a.example/spool.py#L3", "frame", 3),),
        group=Group(cases, cases[1], fixed=cases[0]),
    )

    line = diagnosis_line(found)

    answer = json.loads(line)
    [first] = answer["findings"]
    assert (first["variant"], first["caused_by"]) == ("blocks-queue", "orphaned-status")
    assert first["particulars"]["item"] == "job 7"
    [step] = first["chain"]
    assert (step["role"], step["quote"]) == ("trigger", "After a restart")
    assert step["url"] == "https://a.example/c"
    assert (answer["code"][0]["path"], answer["code"][0]["line"]) == ("spool.py", 3)
    assert (answer["group"]["numbers"], answer["group"]["fixed_by"]) == ([1, 2, 3], 501)
    assert "Zq8xLw41pT" not in line
