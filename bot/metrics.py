"""What `/metrics` shows. No label holds a repository's name: the endpoint needs no login."""

from prometheus_client import Counter, Gauge

DELIVERIES = Counter("ark_deliveries", "Webhook deliveries.", ["outcome"])
JOBS = Counter("ark_job_runs", "Runs of jobs.", ["kind", "outcome"])
FINDINGS = Counter("ark_findings", "Findings of each diagnosis.", ["pattern", "level"])
GITHUB_CALLS = Counter("ark_github_calls", "Calls to GitHub's API.", ["method", "status"])

QUEUE_DEPTH = Gauge("ark_queue_depth", "Jobs that are not done.", ["queue", "state"])
QUEUE_AGE = Gauge("ark_queue_age_seconds", "Age of the oldest such job.", ["queue", "state"])
RATE_LIMIT_HEADROOM = Gauge(
    "ark_github_rate_limit_headroom", "Share of the hourly quota left to the busiest installation."
)
