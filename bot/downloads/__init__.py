"""Fetching the logs that an issue links to, without credentials and from allowed hosts only."""

from typing import Any


def fetch_logs(texts: Any, *, job_log_url: Any, **given: Any) -> Any:
    from bot.downloads import fetching

    return fetching.fetch_logs(texts, actions=job_log_url.__self__, **given)
