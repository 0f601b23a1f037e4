"""Gather, diagnose, relate and decide."""
