"""Fetching the logs that an issue links to, without credentials and from allowed hosts only."""
