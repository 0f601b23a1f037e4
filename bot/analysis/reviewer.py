"""The optional second opinion of a language model, asked once for each text."""

import hashlib
import json
import logging
import sys
from typing import Any

import structlog
from pydantic import TypeAdapter

from bot.analysis.chat import Chat, NoAnswer
from bot.config.settings import Settings
from bot.store.database import Database
from bot.store.reviews import ForgetfulReviewStore, ReviewStore
from classifiers.review.exam import longest_report
from classifiers.review.prompt import ANSWER_SCHEMA, INSTRUCTIONS, Pick, Review, is_well_formed
from classifiers.text.document import Document
from classifiers.values import Diagnosis

_FALLBACK = "The reviewer failed, so the built-in diagnosis stands. {problem}"
_PICKS = TypeAdapter(list[Pick])


class Reviewer:
    def __init__(self, settings: Settings, database: Database | None) -> None:
        self._settings = settings
        self._store = ReviewStore(database) if database else ForgetfulReviewStore()
        self._chat = Chat(settings, self._store)
        self._problems_told: set[str] = set()

    def review(
        self,
        document: Document,
        diagnosis: Diagnosis,
        *,
        repository_id: int | None = None,
        number: int | None = None,
    ) -> Diagnosis:
        """The reviewer's diagnosis, or `diagnosis` if it gives none."""
        review = Review(document, diagnosis)
        content_hash = self._hash(review)
        if (cached := self._store.answer(content_hash)) is not None:
            return review.decide(_PICKS.validate_json(cached))
        if not self._chat.breaker.admits(self._settings.reviewer_timeout):
            _log().info("reviewer paused", number=number)
            return diagnosis
        try:
            picks = review.read(self._chat.ask(INSTRUCTIONS, review.prompt, ANSWER_SCHEMA))
            if picks is None:
                raise NoAnswer("The answer was malformed, or none of its findings was valid.")
        except NoAnswer as problem:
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
        """What is wrong, if anything, judged by one call with a prompt of full length."""
        prompt = Review(longest_report(), Diagnosis((), {})).prompt
        try:
            answer = self._chat.ask(INSTRUCTIONS, prompt, ANSWER_SCHEMA)
        except NoAnswer as problem:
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


def _log() -> Any:
    if structlog.is_configured():
        return structlog.get_logger()
    # On the command line. By default structlog writes to standard output, where --json goes.
    return structlog.wrap_logger(
        structlog.PrintLogger(sys.stderr),
        processors=[lambda _logger, _level, entry: _FALLBACK.format_map(entry)],
        wrapper_class=structlog.make_filtering_bound_logger(logging.WARNING),
    )
