"""The frozen values that travel from a report to a comment."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal

from classifiers.patterns import PATTERNS, Pattern

Level = Literal["likely", "possible"]
Basis = Literal["text", "log", "signature", "precedent", "reviewer", "maintainer"]
Verdict = Literal["confirmed", "dismissed"]
Role = Literal["trigger", "leftover", "blocked", "symptom"]
Language = Literal["en", "zh"]
# "changing" is written before the call, so that a crash is not taken for a person's doing.
LabelState = Literal["changing", "added", "removed-by-person", "refused"]


@dataclass(frozen=True, slots=True)
class Log:
    name: str
    text: str
    linked_from: int | None = field(default=None, compare=False)  # which of the searched texts


Reason = Literal[
    "truncated",  # read in part: of a long one, the start and the end
    "not-found",  # private, deleted or expired
    "host-not-allowed",
    "timed-out",
    "unreachable",
    "unreadable",  # damaged, encrypted or not text
    "too-many",
]


@dataclass(frozen=True, slots=True)
class LogProblem:
    """A log that was linked but not read, or not to its end."""

    name: str
    reason: Reason
    retry_at: float | None = None  # when a spent quota is renewed, in Unix time


@dataclass(frozen=True, slots=True)
class Report:
    title: str
    body: str = ""
    comments: tuple[str, ...] = ()
    logs: tuple[Log, ...] = ()


Trigger = Literal["restart", "start", "reset", "time-out", "retry"]


@dataclass(frozen=True, slots=True)
class Observation:
    """What a log or a listing shows, and no more. A template puts it into words."""

    kind: Literal[
        "same-failure",  # item `subject` failed `count` times in `seconds` with one message
        "same-retry",  # item `subject` was retried `count` times; no error is shown
        "flat-retries",  # `count` retries in `seconds`, `gap_seconds` apart
        "endless-retries",  # `count` retries in `seconds`, with growing gaps
        "repeated-line",  # one message stands `count` times in `seconds`, `gap_seconds` apart
        "restart-count",  # a supervisor's restart counter (for `subject`) is at `count`
        "attempt-count",  # an attempt or delivery counter (for item `subject`) is at `count`
        "failure-count",  # the line itself says that it happened `count` times in `seconds`
        "overlapping-runs",  # `count` runs began before the last one was logged as finished
        "repeated-effect",  # one effect is logged `count` times for `subject`
        "repeated-delivery",  # `subject` was handed to a worker `count` times
        "same-pid",  # PID `subject` is seen before a restart, and holds the lock after it
        "own-pid",  # the lock names PID `subject`, which is the refused process's own
        "dead-holder",  # the lock names PID `subject`, which the log says is gone
        "lock-refused",  # a lock (of PID `subject`) was refused `count` times
        "same-handle",  # handle `subject` was rejected `count` times
        "still-running",  # `subject` is called running `count` times
        "guard-stays-shut",  # a guard refused `count` times in `seconds`; no reopening is logged
        "dropped-work",  # `count` lines say that accepted work (`subject`) was dropped
        "unfinished-work",  # `subject` was accepted, and is not mentioned after a restart
        "missed-run",  # `count` lines say that a scheduled run was missed
        "no-progress",  # `count` lines say that a worker makes no progress (for `seconds`)
        "gone-quiet",  # a line came `count` times, `gap_seconds` apart, then not for `seconds`
        "dead-loop",  # a loop or consumer ended on an error, and no new start is logged
        "defunct-processes",  # `count` defunct processes (of `subject`) under parent `pid`
        "reparented-processes",  # `count` processes of `subject` whose parent is PID 1
        "piled-up-processes",  # `count` processes, containers or sockets of `subject`
        "left-over-processes",  # a supervisor names `count` processes that a stop left running
        "rejected-history",  # a saved record was rejected `count` times
        "half-written-history",  # the same, for a record that lacks its other half
    ]
    count: int
    subject: str | None = None  # the log's own words, such as "update 8841"
    seconds: float | None = None
    gap_seconds: float | None = None
    trigger: Trigger | None = None  # what the log shows before it; see `Evidence.is_trigger`
    pid: int | None = None  # of a lock's holder, or of the parent of defunct processes
    status: int | None = None  # the HTTP status of what fails
    permanent: bool = False  # the error is one that no retry can cure


@dataclass(frozen=True, slots=True)
class Evidence:
    source: str  # "title", "body", "comment" or the name of a log
    quote: str  # stands word for word in the redacted source
    line: int | None = None
    observation: Observation | None = None
    url: str | None = None  # of the comment that holds the quote, or the log with it
    is_trigger: bool = False  # the line of a log that shows the observation's `trigger`


@dataclass(frozen=True, slots=True)
class Step:
    """One link of the chain: the trigger, what it left behind, what that blocks, the symptom."""

    role: Role
    evidence: Evidence


@dataclass(frozen=True, slots=True)
class Particulars:
    """The report's own values that advice may name."""

    pid: int | None = None  # of the process that a lock names
    item: str | None = None  # what fails or repeats, such as "update 8841"
    status: int | None = None  # the HTTP status of what is retried


@dataclass(frozen=True, slots=True)
class Finding:
    pattern: str
    level: Level
    confidence: float
    evidence: tuple[Evidence, ...] = ()
    basis: Basis = "text"
    precedent: int | None = None  # the confirmed issue whose pattern this one inherits
    variant: str | None = None  # which of the pattern's causes, where the report shows it
    particulars: Particulars = Particulars()
    chain: tuple[Step, ...] = ()
    caused_by: str | None = None  # the pattern of another finding, which feeds this one
    independent_of: tuple[str, ...] = ()  # the patterns of findings that this one only met
    answer: Verdict | None = None  # what the reporter says that the check showed
    team_pattern: Pattern | None = None  # its definition, unless it is built in

    @property
    def family(self) -> str:
        return (self.team_pattern or PATTERNS[self.pattern]).family


@dataclass(frozen=True, slots=True)
class Diagnosis:
    findings: tuple[Finding, ...]  # strongest first
    scores: Mapping[str, float]  # one for every pattern
    worth_review: bool = False  # about the top fifth of a real tracker
    decided_by: Literal["built-in", "reviewer", "maintainer"] = "built-in"
    leading: tuple[str, ...] = ()  # with no finding, the patterns that more evidence could show
    readable: bool = True  # False if the report is in a language that its judge cannot read
    undefined: tuple[str, ...] = ()  # patterns of a stored verdict that are no longer defined

    def patterns(self, level: Level) -> tuple[str, ...]:
        return tuple(finding.pattern for finding in self.findings if finding.level == level)


@dataclass(frozen=True, slots=True)
class Case:
    """What ARK knows of an issue or a merged pull request of one repository."""

    number: int
    title: str
    kind: Literal["issue", "pull"] = "issue"
    state: Literal["open", "closed"] = "open"
    state_reason: str | None = None  # "completed", "not_planned" or "duplicate"
    created_at: datetime | None = None
    closed_at: datetime | None = None
    fixed_by: int | None = None  # a pull request
    duplicate_of: int | None = None
    patterns: tuple[str, ...] = ()  # found likely, or given by a maintainer
    possible: tuple[str, ...] = ()
    confidence: float = 0.0  # of the strongest finding
    verdict: Verdict | None = None
    recurrence_of: int | None = None  # the fixed case that this one may have brought back
    author: str | None = None  # a hash of the login: enough to tell reporters apart
    repository: str | None = None  # "owner/name"; None in the repository that is written about


@dataclass(frozen=True, slots=True)
class Group:
    """Reports of one fault, with or without a hazard."""

    cases: tuple[Case, ...]  # two or more issues, oldest first
    clearest: Case
    pattern: str | None = None  # if the members agree on one
    fixed: Case | None = None  # the member that was closed as fixed; see its `fixed_by`
    came_back: tuple[Case, ...] = ()  # the members that were opened after that fix
    outbreak: tuple[Case, ...] = ()  # the members of its latest burst among different authors

    @property
    def title(self) -> str:
        return self.clearest.title

    @property
    def count(self) -> int:
        return len(self.cases)

    @property
    def is_recurring(self) -> bool:
        """Two reports are only a related case."""
        return self.count >= 3

    @property
    def numbers(self) -> tuple[int, ...]:
        return tuple(case.number for case in self.cases)

    @property
    def open(self) -> tuple[Case, ...]:
        return tuple(case for case in self.cases if case.state == "open")

    @property
    def closed(self) -> tuple[Case, ...]:
        return tuple(case for case in self.cases if case.state == "closed")

    @property
    def first_seen(self) -> datetime | None:
        return min((case.created_at for case in self.cases if case.created_at), default=None)

    @property
    def last_seen(self) -> datetime | None:
        return max((case.created_at for case in self.cases if case.created_at), default=None)


@dataclass(frozen=True, slots=True)
class Release:
    """The first release that holds a fix, and where the report's own version stands."""

    tag: str
    url: str
    reported: str | None = None  # the version that the report names
    standing: Literal["older", "newer", "unknown"] = "unknown"  # "newer": it holds the fix


@dataclass(frozen=True, slots=True)
class CodeLink:
    """A place in the repository that the report points to."""

    path: str
    url: str  # a permalink
    reason: Literal["frame", "error", "file"]  # a stack frame, its error text, or a file's name
    line: int | None = None


@dataclass(frozen=True, slots=True)
class Related:
    case: Case
    score: float
    shown: bool
    reason: Literal["same-error", "similar-text", "same-mechanism"] = "similar-text"
    shared: str | None = None  # the error text or the pattern id in common
    recurrence: bool = False  # the case was closed as fixed before this report was written
    release: Release | None = None  # of the case's fix


@dataclass(frozen=True, slots=True)
class Precedent:
    """A maintainer's verdict on another issue that this report matches."""

    number: int
    verdict: Verdict
    patterns: tuple[str, ...]  # those that were confirmed, or those that were dismissed
    evidence: Evidence  # where this report shows what the two share


@dataclass(frozen=True, slots=True)
class PublicCase:
    url: str
    repo: str
    patterns: tuple[str, ...]
    summary: str
    fixes: tuple[str, ...] = ()  # URLs of merged pull requests


@dataclass(frozen=True, slots=True)
class Examination:
    """All that ARK has to say about one report."""

    diagnosis: Diagnosis
    related: tuple[Related, ...] = ()
    cases: tuple[PublicCase, ...] = ()
    log_problems: tuple[LogProblem, ...] = ()
    language: Language = "en"
    truncated: bool = False  # the report or its thread was past a limit
    group: Group | None = None  # the recurring fault that it is a report of, itself included
    code: tuple[CodeLink, ...] = ()  # where to look
    taxonomy: Mapping[str, Pattern] = field(default_factory=lambda: PATTERNS)  # with a team's own


@dataclass(frozen=True, slots=True)
class Tracker:
    """Where a repository's issues live."""

    full_name: str
    web_url: str = "https://github.com"
