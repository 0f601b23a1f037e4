"""Keeping a repository's history."""
