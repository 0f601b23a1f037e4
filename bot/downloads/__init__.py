"""Fetching the logs that an issue links to, without credentials and from allowed hosts only."""

from bot.downloads.fetching import fetch_logs

__all__ = ["fetch_logs"]
