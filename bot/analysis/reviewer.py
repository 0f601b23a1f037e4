"""The optional second opinion of a language model behind an OpenAI-compatible endpoint."""

import hashlib
import json
import logging
import sys
import threading
import time
from datetime import UTC, datetime
from http import HTTPStatus
from typing import Any

import httpx
import structlog
from pydantic import BaseModel, Field, TypeAdapter, ValidationError

from bot.config.settings import Settings
from bot.downloads.exchange import FAILURES, Answer, exchange
from bot.store.database import Database
from bot.store.reviews import ReviewStore
from classifiers.review.prompt import ANSWER_SCHEMA, INSTRUCTIONS, Pick, Review, is_well_formed
from classifiers.values import Diagnosis, Report

MAX_ANSWER_BYTES = 256 * 1024
MAX_ANSWER_TOKENS = 2048  # leaves a reasoning model room to think
FAILURES_BEFORE_REST = 3
MAX_REST_SECONDS = 300

_SAMPLING = {"temperature": 0, "max_tokens": MAX_ANSWER_TOKENS}
_FORMAT = {
    "type": "json_schema",
    "json_schema": {"name": "review", "strict": True, "schema": ANSWER_SCHEMA},
}
# Tried in this order: some endpoints reject `response_format`, and some models `temperature`.
_OPTIONS: tuple[dict[str, Any], ...] = ({**_SAMPLING, "response_format": _FORMAT}, _SAMPLING, {})
_OPTIONS_KEPT_SECONDS = 3600
_REJECTED = (HTTPStatus.BAD_REQUEST, HTTPStatus.UNPROCESSABLE_ENTITY)
_ADVICE = {
    400: "Check ARK_REVIEWER_MODEL, and that its context holds 16,384 tokens.",
    401: "Check ARK_REVIEWER_API_KEY.",
    403: "Check ARK_REVIEWER_API_KEY.",
    404: "Check ARK_REVIEWER_MODEL and ARK_REVIEWER_URL, which usually ends in /v1.",
    429: "Check the account's rate limit and credit.",
}
_FALLBACK = "The reviewer failed, so the built-in diagnosis stands. {problem}"
_PICKS = TypeAdapter(list[Pick])
_SAMPLE = Report("Add a dark theme", "The settings page would be easier to read at night.")


class _NoAnswer(Exception):
    """Its message is ARK's own: an endpoint's words may repeat the report or the key."""


class _Message(BaseModel):
    content: str


class _Choice(BaseModel):
    message: _Message


class _Completion(BaseModel):
    choices: list[_Choice] = Field(min_length=1)


class Reviewer:
    def __init__(self, settings: Settings, database: Database) -> None:
        self._settings = settings
        self._store = ReviewStore(database)
        self._rest = _Rest()
        self._accepted_options = 0
        self._accepted_until = 0.0
        self._problems_told: set[str] = set()

    def review(
        self,
        report: Report,
        diagnosis: Diagnosis,
        *,
        repository_id: int | None = None,
        number: int | None = None,
    ) -> Diagnosis:
        """The reviewer's diagnosis of a redacted report, or `diagnosis` if it gives none."""
        review = Review(report, diagnosis)
        content_hash = self._hash(review)
        if (cached := self._store.answer(content_hash)) is not None:
            return review.decide(_PICKS.validate_json(cached))
        if not self._rest.admits(self._settings.reviewer_timeout):
            _log().info("reviewer resting", number=number)
            return diagnosis
        try:
            picks = review.read(self._ask(review.prompt))
            if picks is None:
                raise _NoAnswer("The answer was malformed, or none of its findings was valid.")
        except _NoAnswer as problem:
            # One warning for each kind of problem, not one for each issue of a scan.
            level = logging.INFO if str(problem) in self._problems_told else logging.WARNING
            self._problems_told.add(str(problem))
            _log().log(level, "review failed", number=number, problem=str(problem))
            return diagnosis
        answer = _PICKS.dump_json(picks).decode()
        self._store.keep(content_hash, answer, repository_id=repository_id, number=number)
        _log().info("reviewed", number=number, patterns=[pick.pattern for pick in picks])
        return review.decide(picks)

    def check(self) -> str | None:
        """Asks about a made-up report, which counts as a call. Says what is wrong, if anything."""
        try:
            answer = self._ask(Review(_SAMPLE, Diagnosis((), {})).prompt)
        except _NoAnswer as problem:
            return str(problem)
        if not is_well_formed(answer):
            return "The model did not answer with the JSON that was asked for. Try a larger one."
        return None

    def _hash(self, review: Review) -> str:
        # Picks point into the pieces, so how the text was divided is part of the content.
        pieces = [[piece.text for piece in excerpt.pieces] for excerpt in review.excerpts]
        model = self._settings.reviewer_model
        content = json.dumps([model, INSTRUCTIONS, ANSWER_SCHEMA, review.prompt, pieces])
        return hashlib.sha256(content.encode()).hexdigest()

    def _ask(self, prompt: str) -> str:
        messages = [
            {"role": "system", "content": INSTRUCTIONS},
            {"role": "user", "content": prompt},
        ]
        deadline = time.monotonic() + self._settings.reviewer_timeout
        first = self._accepted_options if time.monotonic() < self._accepted_until else 0
        for attempt in range(first, first + len(_OPTIONS)):
            options = attempt % len(_OPTIONS)
            request = {"model": self._settings.reviewer_model, "messages": messages}
            answer = self._post({**request, **_OPTIONS[options]}, deadline)
            if not _rejects_request(answer):
                break
        if answer.status != HTTPStatus.OK:
            advice = _ADVICE.get(answer.status, "Check ARK_REVIEWER_URL and the endpoint's log.")
            raise _NoAnswer(f"The endpoint answered HTTP {answer.status}. {advice}")
        if options != first:
            self._accepted_options = options
            self._accepted_until = time.monotonic() + _OPTIONS_KEPT_SECONDS
        if len(answer.body) > MAX_ANSWER_BYTES:
            raise _NoAnswer(f"The answer was larger than {MAX_ANSWER_BYTES // 1024} KiB.")
        try:
            return _Completion.model_validate_json(answer.body).choices[0].message.content
        except ValidationError:
            raise _NoAnswer(
                "The model refused, or ARK_REVIEWER_URL is no OpenAI-compatible chat endpoint."
            ) from None

    def _post(self, request: dict[str, object], deadline: float) -> Answer:
        url, headers = self._url(), self._headers()
        today, started = datetime.now(UTC).date(), time.monotonic()
        if not self._store.take_call(today, self._settings.reviewer_daily_cap):
            raise _NoAnswer("ARK_REVIEWER_DAILY_CAP is used up until midnight UTC.")
        try:
            answer = exchange(
                "POST",
                url,
                seconds=max(deadline - started, 0.001),
                max_bytes=MAX_ANSWER_BYTES,
                headers=headers,
                content=json.dumps(request).encode(),
            )
        except FAILURES as error:
            self._rest.failed(time.monotonic() - started)
            if isinstance(error, httpx.ConnectError | httpx.ConnectTimeout):
                self._store.return_call(today)
            elif isinstance(error, httpx.TimeoutException):
                raise _NoAnswer("No answer came within ARK_REVIEWER_TIMEOUT.") from None
            raise _NoAnswer(
                f"Cannot reach ARK_REVIEWER_URL ({type(error).__name__}). Is the endpoint running?"
            ) from None
        if answer.status == HTTPStatus.OK or _rejects_request(answer):
            self._rest.answered()
        else:
            self._rest.failed(time.monotonic() - started, _retry_after(answer))
        return answer

    def _url(self) -> httpx.URL:
        if not (self._settings.reviewer_url and self._settings.reviewer_model):
            raise _NoAnswer("The reviewer needs both ARK_REVIEWER_URL and ARK_REVIEWER_MODEL.")
        url = httpx.URL(self._settings.reviewer_url)
        base = url.path.rstrip("/").removesuffix("/chat/completions")
        return url.copy_with(path=f"{base}/chat/completions")

    def _headers(self) -> dict[str, str]:
        headers = {"Content-Type": "application/json"}
        if self._settings.reviewer_api_key:
            key = self._settings.reviewer_api_key.get_secret_value().strip()
            if not (key.isascii() and key.isprintable()):
                raise _NoAnswer("ARK_REVIEWER_API_KEY holds a character that no key has.")
            headers["Authorization"] = f"Bearer {key}"
        return headers


def _log() -> Any:
    if structlog.is_configured():
        return structlog.get_logger()
    # On the command line. By default structlog writes to standard output, where --json goes.
    return structlog.wrap_logger(
        structlog.PrintLogger(sys.stderr),
        processors=[lambda _logger, _level, entry: _FALLBACK.format_map(entry)],
        wrapper_class=structlog.make_filtering_bound_logger(logging.WARNING),
    )


def _rejects_request(answer: Answer) -> bool:
    names_format = answer.status != HTTPStatus.OK and b"response_format" in answer.body
    return answer.status in _REJECTED or names_format


def _retry_after(answer: Answer) -> float:
    seconds = answer.headers.get("retry-after", "")
    return float(seconds) if seconds.isdecimal() else 0.0


class _Rest:
    """Leaves a failing endpoint alone for a while, and then lets one call probe it."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._failures = 0
        self._seconds_lost = 0.0
        self._until = 0.0

    def admits(self, probe_seconds: float) -> bool:
        with self._lock:
            now = time.monotonic()
            if now < self._until:
                return False
            if self._failures >= FAILURES_BEFORE_REST:
                self._until = now + min(probe_seconds, MAX_REST_SECONDS)
            return True

    def answered(self) -> None:
        with self._lock:
            self._failures, self._seconds_lost, self._until = 0, 0.0, 0.0

    def failed(self, seconds_lost: float, retry_after: float = 0.0) -> None:
        with self._lock:
            self._failures += 1
            self._seconds_lost += seconds_lost
            rest = retry_after
            if (doublings := self._failures - FAILURES_BEFORE_REST) >= 0:
                rest = max(rest, 2.0 ** min(doublings, 10), 2 * self._seconds_lost)
            self._until = time.monotonic() + min(rest, MAX_REST_SECONDS)
