"""How a run ended: its annotations, its step summary, and whether it failed."""

import re
from dataclasses import dataclass, field

from bot.action.connection import WorkflowConnection, Write
from bot.action.workflow import Workflow, annotate, append
from bot.errors import UserError
from bot.github import errors, markers
from bot.handlers.configuration import faulty_file
from bot.store.jobs import Job
from bot.store.repositories import KnownRepository
from classifiers.values import Tracker
from templates.action.summary import Deed, RunSummary, render_run_summary

_NUMBER = re.compile(r"issues/(\d+)")


@dataclass
class Outcome:
    workflow: Workflow
    connection: WorkflowConnection
    warnings: list[str] = field(default_factory=list)
    failures: list[Exception] = field(default_factory=list)
    left: list[Job] = field(default_factory=list)
    likely: dict[int, tuple[str, ...]] = field(default_factory=dict)  # by issue
    known: KnownRepository | None = None
    indexed: set[int] = field(default_factory=set)
    has_report: bool = False

    def publish(self) -> bool:
        """Returns whether the run succeeded. A sweep that used up its quota did."""
        workflow, known = self.workflow, self.known
        refusals = [
            f"GitHub refused a call. Add `{permission}` to the workflow's `permissions`."
            for permission in sorted(self.connection.missing_permissions)
        ]
        failures = [
            failure
            for failure in self.failures
            if not (workflow.is_sweep and isinstance(failure, errors.RateLimited))
        ]
        problems = list(dict.fromkeys(map(_explain, failures)))[:10]
        warnings = list(self.warnings)
        if any(isinstance(failure, errors.Forbidden) for failure in failures):
            problems = refusals or problems
        else:
            warnings += refusals
        if known and known.config_problems:
            warnings.append(f"{faulty_file(known)} has a mistake. An issue by ARK says which.")
        for warning in warnings:
            annotate("warning", warning)
        for problem in problems:
            annotate("error", problem)
        summary = RunSummary(
            Tracker(workflow.full_name, workflow.settings.github_web_url),
            is_dry_run=workflow.dry_run,
            problems=problems,
            warnings=warnings,
            likely=self.likely,
            deeds=[_deed(write) for write in self.connection.writes],
            indexed=len(self.indexed) if known else None,
            is_index_whole=bool(known and known.synced_at),
            left=len(self.left),
            calls=self.connection.calls,
            has_report=self.has_report,
        )
        append("GITHUB_STEP_SUMMARY", render_run_summary(summary))
        return not problems


def _explain(failure: Exception) -> str:
    """Only ARK's own errors are sure to repeat nothing of a report."""
    if isinstance(failure, UserError):
        return str(failure)
    if isinstance(failure, errors.Unauthorized):
        return "GitHub does not accept GITHUB_TOKEN."
    if isinstance(failure, errors.RateLimited):
        return "GitHub's rate limit is used up. The next scheduled run catches up."
    if isinstance(failure, errors.GitHubError):
        return f"GitHub failed: {failure}. Run the job again, or let the next scheduled run do it."
    return f"ARK failed with {type(failure).__name__}. The step's log has the details."


def _deed(write: Write) -> Deed:
    number = int(found[1]) if (found := _NUMBER.match(write.path)) else None
    fields, is_removal = write.fields or {}, write.method == "DELETE"
    body = fields.get("body") or ""
    if "/labels" in write.path:
        return Deed("unlabel" if is_removal else "label", number, fields.get("labels", ()))
    if write.path.endswith("/reactions"):
        return Deed("react")
    if "/comments" in write.path:
        is_diagnosis = markers.marker_of(body) == markers.DIAGNOSIS
        posted = "diagnose" if is_diagnosis else "reply"
        return Deed("delete" if is_removal else posted if number else "edit", number, text=body)
    if number is None:
        return Deed("open", names=[fields["title"]], text=body)
    return Deed("close" if fields.get("state") == "closed" else "update", number, text=body)
