import pytest

from classifiers.pointers.versions import find_mentions, own_tags, reported_version, standing
from classifiers.text.document import read
from classifiers.values import Report

RELEASED = {(1, 4, 0), (1, 5, 0), (3, 11, 2), (2026, 2, 3, 1)}


@pytest.mark.parametrize(
    ("body", "version"),
    [
        ("- OS: macOS 14.2\n- Python version: 3.11.2\n- Mail Gateway version: 1.4.0", "1.4.0"),
        ("### Python version\n\n3.11.2\n\n### Version\n\nv1.4.0", "1.4.0"),
        ("### What version are you using?\n\n```\n1.5.0\n```", "1.5.0"),
        ("$ mail-gateway --version\n1.3.9", "1.3.9"),
        ("mail_gateway==1.6.0rc1 on Ubuntu 22.04", "1.6.0rc1"),
        ("Version: 1.4.0", "1.4.0"),
        ("版本：1.4.0", "1.4.0"),
        ("It broke when I upgraded from 1.4.0 to mail-gateway 1.5.0.", "1.5.0"),
        ("It worked on 1.4.0, and fails on 1.5.0.", "1.5.0"),
        ("Postie version: 2026.2.3-1", "2026.2.3-1"),
        ("Python version: 3.11.2, running on Node 1.5.0", None),
        ("- Browser: Firefox\n- Version: 121.0", None),
        ("mail-gateway-plugin 1.4.0", None),
        ("This worked fine with mail-gateway 1.4.0.", None),
        ("I read that it is fixed in 1.5.0.", None),
        ("mail-gateway>=1.4.0", None),
        ("mail-gateway: 1.5 GB after an hour", None),
        ("mail-gateway: 10.0.0.12 refused", None),
        ("> Version: 1.4.0", None),
    ],
)
def test_the_projects_own_version_is_told_from_others(body, version):
    mentions = find_mentions(read(Report("Title", body)), "mail-gateway")
    assert reported_version(mentions, RELEASED) == version


@pytest.mark.parametrize(
    ("reported", "expected"),
    [
        *((version, "older") for version in ("1.9.9", "1.10.1", "1.9")),
        *((version, "newer") for version in ("1.10.2", "1.10.2-1", "2.0")),
        *((version, "unknown") for version in ("1.10", "1.10.2-beta.1", "2026.1.1")),
    ],
)
def test_standing(reported, expected):
    assert standing(reported, (1, 10, 2)) == expected


def test_of_several_packages_only_the_projects_tags_count():
    assert own_tags(["sdk-v3.0.0", "v1.2.0", "nightly", "v1.3.0-rc1"], "ark") == {
        (1, 2, 0): "v1.2.0"
    }
    assert own_tags(["rust-v0.4.0"], "ark") == {(0, 4, 0): "rust-v0.4.0"}
    assert own_tags(["a@1.0.0", "b@2.0.0"], "ark") == {}
