import pytest

from classifiers.values import Tracker
from templates.links import Links
from templates.wording import Wording
from tests.templates.rendered import Rendered
from tests.templates.samples import TRACKER, fixed

REDIRECT = "https://redirect.github.com"
LINKS = Links(TRACKER, Wording("en"))


def test_issues_and_pull_requests_are_linked_through_the_redirect():
    assert LINKS.local(7) == f"[issue 7]({REDIRECT}/example/harbor/issues/7)"
    assert LINKS.local(8, "pull") == f"[pull request 8]({REDIRECT}/example/harbor/pull/8)"


@pytest.mark.parametrize(
    "tracker",
    [
        None,
        Tracker("example/harbor", "https://github.example.com"),
        Tracker("example/harbor", "https://example.ghe.com"),
        Tracker("an export's (own) name"),
    ],
)
def test_a_number_is_code_where_the_redirect_does_not_work(tracker):
    assert Links(tracker, Wording("en")).local(7) == "issue `#7`"


@pytest.mark.parametrize(
    "url",
    [
        "https://github.com/example/quay/pull/3",
        "http://www.github.com/example/quay/pull/3/files#diff) @octocat",
        f"{REDIRECT}/example/quay/pull/3",
    ],
)
def test_a_public_address_is_rebuilt_from_its_parts(url):
    assert LINKS.public(url) == f"[`example/quay` pull request 3]({REDIRECT}/example/quay/pull/3)"


def test_a_fix_names_its_repository_only_if_it_is_another():
    fix = "https://github.com/example/quay/pull/3"

    assert "`" not in LINKS.public(fix, beside="https://github.com/example/quay/issues/2")
    assert "`example/quay`" in LINKS.public(fix, beside="https://github.com/example/x/issues/2")


@pytest.mark.parametrize(
    "url",
    [
        "https://github.example.com/example/quay/issues/3",
        "https://github.com.example.com/example/quay/issues/3",
        "https://github.com/example/../issues/3",
        "javascript:alert(1)",
    ],
)
def test_any_other_address_is_shown_but_not_linked(url):
    rendered = Rendered(LINKS.public(url))

    assert rendered.links == []
    assert rendered.text(inside="code").strip() == url


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ({"fixed_by": 9}, "closed, fixed by pull request 9"),
        ({"duplicate_of": 2}, "closed in favour of issue 2"),
        ({"state_reason": "not_planned"}, "closed as not planned"),
        ({}, "closed"),
    ],
)
def test_outcome(fields, expected):
    case = fixed(5, **{"fixed_by": None} | fields)

    assert Rendered(LINKS.outcome(case)).text().strip() == expected
