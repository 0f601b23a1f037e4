"""Evidence from the shape of logs."""

import re
from collections import Counter

from classifiers.values import Evidence, Finding, Observation, Report

_FAILURE = re.compile(r"\b((?:update|job|message) \d+) failed")


def find_in_logs(report: Report) -> tuple[Finding, ...]:
    for source, text in [("body", report.body), *((log.name, log.text) for log in report.logs)]:
        for subject, count in Counter(_FAILURE.findall(text)).most_common(1):
            if count >= 10:
                quote = f"{subject} failed"
                line = text.count("\n", 0, text.index(quote)) + 1
                evidence = Evidence(
                    source, quote, line, Observation("same-failure", count, subject)
                )
                return (Finding("poison-message", "likely", 0.9, (evidence,), "log"),)
    return ()
