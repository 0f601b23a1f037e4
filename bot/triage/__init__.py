"""What ARK does about one issue: fetch, diagnose, decide, write."""
