"""Reading GitHub from the command line, with GITHUB_TOKEN or anonymously. Nothing is written."""

import math
import re
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import Any

from bot.analysis.gathering import Gathered, gather
from bot.analysis.lookups import look_up
from bot.config.settings import Settings
from bot.errors import UserError
from bot.github import errors
from bot.github.connection import Api, Connection, FixedToken
from bot.github.models import FULL_NAME, Issue
from bot.github.repository import Repository
from bot.github.resolutions import resolutions
from classifiers.text.document import Document
from classifiers.values import Examination

ISSUE_PATH = re.compile(r"/([^/]+/[^/]+)/issues/(\d{1,18})/?(?:[?#].*)?")


def read_issue(url: str, settings: Settings) -> Gathered:
    """The issue at `url`, with its whole thread and its logs."""
    home = settings.github_web_url
    address = url.replace("://www.", "://", 1)
    for known in (home, "https://github.com"):
        if address.startswith(known) and (match := ISSUE_PATH.fullmatch(address[len(known) :])):
            break
    else:
        raise UserError(
            f"That is not the address of an issue, such as {home}/owner/repo/issues/7. "
            "For GitHub Enterprise, set ARK_GITHUB_API_URL."
        )
    with open_repository(match[1], settings) as repository:
        issue = repository.issue(int(match[2]))
        if issue.pull_request:
            raise UserError(f"{url} is a pull request. ARK diagnoses issues.")
        comments = repository.comments(issue.number)
        return gather(repository, issue, comments, settings, whole_thread=True)


def with_code_links(
    examination: Examination, document: Document, gathered: Gathered, settings: Settings
) -> Examination:
    issue, tracker = gathered.issue, gathered.tracker
    with open_repository(tracker.full_name, settings) as repository:
        return look_up(examination, document, repository, tracker, opened_at=issue.created_at)


def list_issues(full_name: str, settings: Settings) -> Iterator[dict[str, Any]]:
    """REST records, oldest first. With a token they gain `fixed_by` and `duplicate_of`."""
    with open_repository(full_name, settings) as repository:
        path = f"/repos/{full_name}/issues"
        for page in repository.api.pages(path, state="all", sort="created", direction="asc"):
            issues = [Issue.model_validate(record) for record in page]
            closings = resolutions(repository, issues)
            for record in page:
                closing_facts = closings.get(record["number"])
                yield record | (closing_facts.model_dump() if closing_facts else {})


@contextmanager
def open_repository(full_name: str, settings: Settings) -> Iterator[Repository]:
    if not re.fullmatch(FULL_NAME, full_name):
        raise UserError(f"{full_name!r} is not a repository's name, such as owner/repo.")
    token = settings.github_token.get_secret_value().strip() if settings.github_token else None
    with closing(Connection(settings.github_api_url)) as connection, explained(full_name):
        yield Repository(Api(connection, FixedToken(token), follow_moves=True), full_name)


@contextmanager
def explained(full_name: str) -> Iterator[None]:
    """Turns GitHub's refusals into what the person at the terminal can do about them."""
    try:
        yield
    except errors.NotFound as error:
        raise UserError(
            f"Not found in {full_name}: {error}. A private repository needs GITHUB_TOKEN."
        ) from None
    except errors.Unauthorized as error:
        raise UserError(f"GitHub refused the credentials: {error}. Check GITHUB_TOKEN.") from None
    except errors.RateLimited as error:
        raise UserError(
            f"GitHub's rate limit is used up. Try again in {math.ceil((error.wait or 60) / 60)} "
            "min. With GITHUB_TOKEN the limit is 5,000 calls an hour instead of 60."
        ) from None
    except errors.GitHubError as error:
        raise UserError(f"Cannot read {full_name} from GitHub: {error}.") from None
