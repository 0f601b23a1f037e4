"""Cuts a report down to the tokens that the encoder reads, the same way in training and in use."""

import re
from collections.abc import Iterator, Sequence

from classifiers.model.features import VIEWS, features_of
from classifiers.text.passages import Passage

MAX_TOKENS = 128
_MAX_WORD_CHARS = 24
_START, _BREAK = "[CLS]", "[SEP]"
# Identifiers fall into their words. Ids, long numbers and markup would only use up the room.
_ID = re.compile(r"https?://\S+|\b[0-9a-f]*\d[\w.:-]{6,}")
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+|['%]|[,:?.](?!\S)")


class Tokenizer:
    """WordPiece, over the vocabulary of the pretrained model."""

    def __init__(self, pieces: Sequence[str]) -> None:
        self.pieces = pieces
        self._ids = {piece: index for index, piece in enumerate(pieces)}

    def abstract(self, passages: Sequence[Passage]) -> list[int]:
        """The title, the gist, the lead and then whatever fits, in reading order."""
        views = features_of(passages).views
        gist, lead = (views[VIEWS.index(view)] for view in ("gist", "lead"))

        def rank(row: int) -> tuple[bool, ...]:
            role = passages[row].role
            return role != "title", not gist[row], not lead[row], role == "output"

        chosen: dict[int, list[int]] = {}
        room = MAX_TOKENS - 2
        for row in sorted(range(len(passages)), key=rank):
            tokens = list(self._tokens(passages[row].text))
            if passages[row].role == "title":
                tokens.append(self._ids[_BREAK])
            chosen[row] = tokens[:room]
            if not (room := room - len(chosen[row])):
                break
        told = (token for row in sorted(chosen) for token in chosen[row])
        return [self._ids[_START], *told, self._ids[_BREAK]]

    def _tokens(self, text: str) -> Iterator[int]:
        for word in _WORD.findall(_ID.sub(" ", text.replace("’", "'"))):
            rest, mark = word.lower(), ""
            while 0 < len(rest) <= _MAX_WORD_CHARS:
                end = next((n for n in range(len(rest), 0, -1) if mark + rest[:n] in self._ids), 0)
                if not end:
                    break
                yield self._ids[mark + rest[:end]]
                rest, mark = rest[end:], "##"
