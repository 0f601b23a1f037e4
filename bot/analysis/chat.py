"""Asking a language model behind an OpenAI-compatible chat endpoint."""

import io
import json
import re
import threading
import time
from datetime import UTC, datetime
from http import HTTPStatus
from typing import Any

import httpx
from pydantic import AliasPath, BaseModel, Field, ValidationError

from bot.config.settings import Settings
from bot.downloads.exchange import FAILURES, exchange
from bot.store.reviews import ReviewStore

MAX_ANSWER_BYTES = 256 * 1024
FAILURES_BEFORE_PAUSE = 3
MAX_PAUSE_SECONDS = 300

_REJECTIONS_KEPT_SECONDS = 3600
_REJECTED = (HTTPStatus.BAD_REQUEST, HTTPStatus.UNPROCESSABLE_ENTITY)
_NAMED = re.compile(rb"temperature|max_tokens|max_completion_tokens|response_format|json_schema")
_FILTER = re.compile(rb"content_filter|content_policy|flagged")
_TOO_LONG = re.compile(rb"context[ _](?:length|size|window)|too long", re.IGNORECASE)
_WORD = re.compile(r"[A-Za-z]+|\d{1,3}|[^\w\s]+|\w{1,4}")
_ADVICE = {
    400: "Check ARK_REVIEWER_MODEL, and that its context holds 16,384 tokens.",
    401: "Check ARK_REVIEWER_API_KEY.",
    402: "The account has too little credit.",
    403: "Check ARK_REVIEWER_API_KEY.",
    404: "Check ARK_REVIEWER_MODEL and ARK_REVIEWER_URL, which usually ends in /v1.",
    429: "Check the account's rate limit and credit.",
}
_FILTERED = "The endpoint's content filter refused the report."


class NoAnswer(Exception):
    """Its message is ARK's own: an endpoint's words may repeat the report or the key."""


class _Completion(BaseModel):
    content: str | None = Field(
        None, validation_alias=AliasPath("choices", 0, "message", "content")
    )
    ending: str | None = Field(None, validation_alias=AliasPath("choices", 0, "finish_reason"))
    tokens_read: int | None = Field(None, validation_alias=AliasPath("usage", "prompt_tokens"))


class Chat:
    def __init__(self, settings: Settings, calls: ReviewStore) -> None:
        self.breaker = Breaker()
        self._settings = settings
        self._calls = calls
        self._rejected_until: dict[str, float] = {}  # by parameter

    def ask(self, instructions: str, prompt: str, schema: object) -> str:
        deadline = time.monotonic() + self._settings.reviewer_timeout
        messages = [
            {"role": "system", "content": instructions},
            {"role": "user", "content": prompt},
        ]
        kept = [name for name, end in dict(self._rejected_until).items() if end > time.monotonic()]
        rejected: list[str] = []
        while True:
            options = self._options(schema, without=kept + rejected)
            request = {"model": self._settings.reviewer_model, "messages": messages, **options}
            status, body = self._post(request, deadline)
            if status == HTTPStatus.OK:
                break
            if _FILTER.search(body):
                raise NoAnswer(_FILTERED)
            if not (parameter := _rejected_parameter(status, body, options)):
                advice = _ADVICE.get(status, "Check ARK_REVIEWER_URL and the endpoint's log.")
                raise NoAnswer(f"The endpoint answered HTTP {status}. {advice}")
            rejected.append(parameter)
        self._rejected_until |= dict.fromkeys(rejected, time.monotonic() + _REJECTIONS_KEPT_SECONDS)
        return _content(body, f"{instructions}\n{prompt}")

    def _options(self, schema: object, without: list[str]) -> dict[str, Any]:
        # Ollama reads only the first name, and OpenAI's reasoning models only the second.
        cap = "max_completion_tokens" if "max_tokens" in without else "max_tokens"
        options = {
            "temperature": 0,
            cap: self._settings.reviewer_max_tokens,
            "response_format": {
                "type": "json_schema",
                "json_schema": {"name": "review", "strict": True, "schema": schema},
            },
        }
        return {name: value for name, value in options.items() if name not in without}

    def _post(self, request: dict[str, object], deadline: float) -> tuple[int, bytes]:
        url, headers = self._url(), self._headers()
        today, started = datetime.now(UTC).date(), time.monotonic()
        if not self._calls.take_call(today, self._settings.reviewer_daily_cap):
            raise NoAnswer("ARK_REVIEWER_DAILY_CAP is used up until midnight UTC.")
        try:
            answer = exchange(
                "POST",
                url,
                file := io.BytesIO(),
                seconds=max(deadline - started, 0.001),
                max_bytes=MAX_ANSWER_BYTES,
                headers=headers,
                content=json.dumps(request).encode(),
            )
        except FAILURES as error:
            self.breaker.failed(time.monotonic() - started)
            if isinstance(error, httpx.ConnectError | httpx.ConnectTimeout):
                self._calls.return_call(today)
            elif isinstance(error, httpx.TimeoutException):
                raise NoAnswer("No answer came within ARK_REVIEWER_TIMEOUT.") from None
            raise NoAnswer(
                f"Cannot reach ARK_REVIEWER_URL ({type(error).__name__}). Is the endpoint running?"
            ) from None
        status, body = answer.status_code, file.getvalue()
        if status in (HTTPStatus.OK, *_REJECTED) or _NAMED.search(body) or _FILTER.search(body):
            self.breaker.answered()
        else:
            wait = answer.headers.get("retry-after", "")
            self.breaker.failed(time.monotonic() - started, float(wait) if wait.isdecimal() else 0)
        return status, body

    def _url(self) -> httpx.URL:
        url = httpx.URL(self._settings.reviewer_url or "")
        base = url.path.rstrip("/").removesuffix("/chat/completions")
        return url.copy_with(path=f"{base}/chat/completions")

    def _headers(self) -> dict[str, str]:
        headers = {"Content-Type": "application/json"}
        if self._settings.reviewer_api_key:
            key = self._settings.reviewer_api_key.get_secret_value().strip()
            if not (key.isascii() and key.isprintable()):
                raise NoAnswer("ARK_REVIEWER_API_KEY holds a character that no key has.")
            headers["Authorization"] = f"Bearer {key}"
        return headers


def _rejected_parameter(status: int, body: bytes, options: dict[str, Any]) -> str | None:
    """The first that the error names. If it gives no cause, the one that is most often unknown."""
    if status not in _REJECTED and status < HTTPStatus.INTERNAL_SERVER_ERROR:
        return None
    named = [
        name.decode().replace("json_schema", "response_format") for name in _NAMED.findall(body)
    ]
    if status in _REJECTED and not named and not _TOO_LONG.search(body):
        named = ["response_format"]
    return next((name for name in named if name in options), None)


def _content(body: bytes, sent: str) -> str:
    if len(body) > MAX_ANSWER_BYTES:
        raise NoAnswer(f"The answer was larger than {MAX_ANSWER_BYTES // 1024} KiB.")
    try:
        completion = _Completion.model_validate_json(body)
    except ValidationError:
        completion = _Completion.model_validate({})
    if completion.ending == "content_filter":
        raise NoAnswer(_FILTERED)
    if completion.tokens_read and completion.tokens_read < _fewest_tokens(sent):
        raise NoAnswer(
            "The endpoint read only part of the prompt. Give the model a context of 16,384 tokens; "
            "for Ollama, set OLLAMA_CONTEXT_LENGTH=16384."
        )
    if completion.ending == "length":
        raise NoAnswer(
            "The answer was cut off at the cap on tokens, which counts thinking too. "
            "Raise ARK_REVIEWER_MAX_TOKENS."
        )
    if completion.content is None:
        raise NoAnswer(
            "The model refused, or ARK_REVIEWER_URL is no OpenAI-compatible chat endpoint."
        )
    return completion.content


def _fewest_tokens(text: str) -> float:
    """Tokenizers spend about one on a word or on four bytes. Ollama cuts to half or less."""
    return min(0.75 * len(_WORD.findall(text)), len(text.encode()) / 5)


class Breaker:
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
            if self._failures >= FAILURES_BEFORE_PAUSE:
                self._until = now + min(probe_seconds, MAX_PAUSE_SECONDS)
            return True

    def answered(self) -> None:
        with self._lock:
            self._failures, self._seconds_lost, self._until = 0, 0.0, 0.0

    def failed(self, seconds_lost: float, retry_after: float = 0.0) -> None:
        with self._lock:
            self._failures += 1
            self._seconds_lost += seconds_lost
            pause = retry_after
            if (doublings := self._failures - FAILURES_BEFORE_PAUSE) >= 0:
                pause = max(pause, 2.0 ** min(doublings, 10), 2 * self._seconds_lost)
            self._until = time.monotonic() + min(pause, MAX_PAUSE_SECONDS)
