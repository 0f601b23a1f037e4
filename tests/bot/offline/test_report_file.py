from pathlib import Path

import pytest

from bot.errors import UserError
from bot.offline import report_file
from bot.offline.report_file import read_report
from classifiers.values import Report


def read(content):
    Path("report").write_bytes(content)
    return read_report("report")


@pytest.mark.parametrize(
    "content",
    [
        "锁 is stuck\n    one\ntwo".encode(),
        "\n\n# 锁 is stuck \n\n    one\ntwo\n".encode(),
        "锁 is stuck\n=====\n\n    one\ntwo".encode(),
        "锁 is stuck\r\n    one\r\ntwo\r\n".encode("utf-8-sig"),
        "锁 is stuck\r\n    one\r\ntwo\r\n".encode("utf-16"),
    ],
)
def test_the_first_line_is_the_title(content):
    assert read(content) == Report("锁 is stuck", "    one\ntwo")


def test_an_issue_number_is_no_heading():
    assert read(b"#12 is back") == Report("#12 is back")


@pytest.mark.parametrize(
    ("content", "said"),
    [
        (b" \n", "nothing in"),
        (b"Title\ncaf\xe9", r"not UTF-8 text \(line 2\)"),
        (b"x" * 99, "--log"),
    ],
)
def test_refusals(content, said, monkeypatch):
    monkeypatch.setattr(report_file, "MAX_REPORT_BYTES", 50)
    with pytest.raises(UserError, match=said):
        read(content)
