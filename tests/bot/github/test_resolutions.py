import pytest

from bot.github.resolutions import resolutions


@pytest.fixture
def fixes(repo, client):
    for _ in range(99):
        repo.close(repo.add_issue("Title"), fixed_by=500)
    issues = client.issue_page(None, since=None).issues
    return lambda: {number: how.fixed_by for number, how in resolutions(client, issues).items()}


def test_a_query_that_times_out_is_halved(github, fixes):
    github.graphql_times_out_past = 30
    assert fixes() == dict.fromkeys(range(2, 101), 500)
    assert len(github.calls_to("POST", "/graphql")) == 2 + 4


def test_when_even_a_small_query_fails_all_are_unknown(github, fixes):
    github.graphql_times_out_past = 0
    assert fixes() == {}
    assert len(github.calls_to("POST", "/graphql")) == 5


def test_a_field_that_failed_is_not_taken_for_no_fix(github, fixes):
    github.graphql_fails_for = {7}
    assert fixes() == dict.fromkeys(set(range(2, 101)) - {7}, 500)
