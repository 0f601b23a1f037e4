import pytest

from bot.github import errors
from tests.fake_github import FakeGitHub


def test_a_post_is_never_sent_twice_but_a_read_is(github, client):
    github.faults.fail("*", "/comments", times=2)
    with pytest.raises(errors.Unavailable):
        client.create_comment(1, "hello")
    assert client.comments(1) == []
    assert [len(github.calls_to(method, "/comments")) for method in ("POST", "GET")] == [1, 2]


def test_a_redirected_post_is_not_taken_for_success(github, repo, client):
    github.rename(repo, "acme/portal", announce=False)
    with pytest.raises(errors.Moved):
        client.create_comment(1, "hello")
    assert client.current_name(repo.id) == "acme/portal"


def test_the_token_does_not_follow_a_link_to_another_host(github, client):
    with FakeGitHub() as elsewhere:
        link = {"Link": f'<{elsewhere.url}/page2>; rel="next"'}
        github.faults.fail("GET", "/comments", status=200, headers=link)
        with pytest.raises(errors.GitHubError, match="another host"):
            list(client.api.pages(f"/repos/{client.full_name}/issues/1/comments"))
        assert elsewhere.calls == []


@pytest.mark.parametrize(
    ("refusal", "error", "wait"),
    [
        ({"status": 403, "headers": {"Retry-After": "7"}}, errors.RateLimited, 7),
        ({"status": 403, "message": "a secondary rate limit"}, errors.RateLimited, None),
        ({"status": 429}, errors.RateLimited, None),
        ({"status": 429, "headers": {"Retry-After": "Fri, 1 Jan 2100"}}, errors.RateLimited, None),
        ({"status": 403, "message": "Resource not accessible"}, errors.Forbidden, None),
        ({"status": 503, "headers": {"Retry-After": "9"}}, errors.Unavailable, 9),
        ({"status": 410}, errors.Deleted, None),
    ],
)
def test_refusals_are_told_apart(github, client, refusal, error, wait):
    github.faults.fail("GET", "/issues/1", **refusal)
    with pytest.raises(errors.GitHubError) as raised:
        client.issue(1)
    assert (type(raised.value), raised.value.wait) == (error, wait)


@pytest.mark.parametrize(
    ("role", "allowed"), [("read", False), ("triage", True), ("maintain", True), ("admin", True)]
)
def test_who_may_triage(repo, client, role, allowed):
    repo.roles["someone"] = role
    assert client.may_triage("someone") is allowed


@pytest.mark.parametrize("message", ["Gone", "API version 2022-11-28 is not supported"])
def test_a_retired_api_version_is_neither_a_deletion_nor_a_missing_file(github, client, message):
    client.issue(1)  # the token outlives the version
    github.faults.retire_api_version(message)
    for read in (lambda: client.issue(1), lambda: client.file(".github/ark.yml")):
        with pytest.raises(errors.VersionRetired):
            read()


def test_an_archived_repository_says_so(repo, client):
    repo.archived = True
    assert client.identity().archived
    with pytest.raises(errors.Archived):
        client.create_comment(1, "hello")


def test_a_thread_tells_what_was_hidden_and_who_removed_a_label(repo, client):
    repo.add_comment(1, "shown")
    repo.hide_comment(repo.add_comment(1, "hidden")["id"])
    client.add_labels(1, ["bug"])
    repo.set_labels(1, [], by="triager")
    assert [comment.minimized for comment in client.comments(1)] == [False, True]
    assert [(event.event, event.label, event.actor.is_bot) for event in client.events(1)] == [
        ("labeled", "bug", True),
        ("unlabeled", "bug", False),
    ]


@pytest.mark.parametrize(("private", "content"), [(False, b"mode: label"), (True, None)])
def test_the_owners_defaults_need_no_installation_unless_private(github, client, private, content):
    files = {".github/ark.yaml": "mode: label"}
    github.add_repository("acme/.github", installation=None, private=private, files=files)
    assert client.owners_defaults().file(".github/ark.yaml") == content
