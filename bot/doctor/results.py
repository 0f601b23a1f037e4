"""What a check says, also when it cannot finish."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from typing import Literal

from bot.errors import UserError
from bot.github import errors

MAX_NAMED = 10


@dataclass(frozen=True)
class Result:
    status: Literal["ok", "warn", "fail", "skip"]
    text: str
    remedy: str = ""


Results = Iterator[Result]
Checked = Iterator[tuple[str, Result]]


def run(name: str, results: Results) -> Checked:
    """Whatever goes wrong in one check is its result, so that the others still run."""
    try:
        for result in results:
            yield name, result
    except UserError as error:
        yield name, Result("fail", str(error))
    except errors.VersionRetired as error:
        yield name, Result("fail", f"{error}.", "Nothing is lost meanwhile: the jobs wait.")
    except errors.RateLimited as error:
        yield name, Result("fail", f"{error}.", "Wait for GitHub's rate limit to reset.")
    except errors.GitHubError as error:
        remedy = "Check ARK_GITHUB_API_URL, the network and GitHub's status, then try again."
        yield name, Result("fail", f"{error}.", remedy)
    except Exception as error:
        # Only its type: nobody has vetted its message for secrets.
        text = f"The check broke off with {type(error).__name__}."
        yield name, Result("fail", text, "Check ARK_GITHUB_API_URL and ARK_DATABASE_URL.")


def listed(names: Collection[str]) -> str:
    more = f" and {len(names) - MAX_NAMED} more" if len(names) > MAX_NAMED else ""
    return ", ".join(sorted(names)[:MAX_NAMED]) + more


def skip(names: Iterable[str], reason: str) -> Checked:
    return ((name, Result("skip", reason)) for name in names)
