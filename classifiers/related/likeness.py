"""How alike a report and each of its candidates are, by several measures of their terms.

A sentence that both have word for word was copied, nearly always from an issue template. Its words
are left out of that comparison, so this needs neither the template nor a third report.
"""

from collections.abc import Sequence

import numpy as np

from classifiers.related.clues import Clues
from classifiers.related.fingerprint import (
    FLAG_BITS,
    HASH_BITS,
    IN_LEAD,
    IN_TITLE,
    MAX_COUNT,
    PRINTED,
    Fingerprint,
    Floats,
    Integers,
    Kind,
    Terms,
    stack,
)
from classifiers.related.rarity import Rarity, Weights

# A term's class is its kind and its flags. A view gives each class a weight.
_CLASSES = len(Kind) << FLAG_BITS
_KIND, _FLAGS = np.divmod(np.arange(_CLASSES), 1 << FLAG_BITS)
_WORDS = _KIND <= Kind.NAME
_COUNT = np.log2(1 + (_FLAGS & MAX_COUNT))
# How much a term matters to its report.
EMPHASIS = _COUNT**0.7 + 2.0 * (_FLAGS & IN_TITLE > 0) + 0.4 * (_FLAGS & IN_LEAD > 0)
_VIEWS = {
    "text": _WORDS * EMPHASIS,
    "title": _WORDS * (_FLAGS & IN_TITLE > 0),
    "body": _WORDS * _COUNT,
    "lead": _WORDS * (_FLAGS & (IN_TITLE | IN_LEAD) > 0),
    "names": (_KIND == Kind.NAME) * EMPHASIS,
    "errors": _KIND == Kind.ERROR,
    "frames": _KIND == Kind.FRAME,
    "pairs": (_KIND == Kind.PAIR) * EMPHASIS,
    "grams": _KIND == Kind.GRAM,
    "topic": _KIND == Kind.TOPIC,
    "copied output": (_KIND == Kind.SENTENCE) * (_FLAGS & PRINTED > 0),
    "story": _WORDS * (_FLAGS & IN_TITLE == 0),
    "any": _WORDS,
}
# The report's view, and the candidate's.
_COMPARED = [*((view, view) for view in _VIEWS), ("title", "any"), ("any", "title")]
_OURS = np.array([_VIEWS[ours] for ours, _ in _COMPARED], np.float32).T.copy()
_THEIRS = np.array([_VIEWS[theirs] for _, theirs in _COMPARED], np.float32).T.copy()
_THEIRS_SQUARED = _THEIRS**2
_RAREST = (Kind.WORD, Kind.NAME, Kind.PAIR)
_SHORT_TITLE = 0.05  # covering a title of one plain word proves little
_SAME_TITLE = 0.999
_OTHER_STORY = 0.1
_TEMPLATE_WORDS = 4

# The names of the views stand for their cosines.
MEASURES = (
    *_VIEWS,
    *("our title covered", "their title covered", "rarest word", "rarest name", "rarest pair"),
    *("their text size", "their title size", "their body size", "shared words", "shared size"),
)
COLUMN = {name: column for column, name in enumerate(MEASURES)}


def compare(clues: Clues, candidates: Sequence[Fingerprint], rarity: Rarity) -> Floats:
    """A row of `MEASURES` for each candidate."""
    count = len(candidates)
    ours = clues.fingerprint.term_array()
    theirs, owners = stack(candidates)
    rarities, weights = rarity.weigh(np.concatenate((ours, theirs)))
    our_squares, their_squares = weights[: len(ours)] ** 2, weights[len(ours) :] ** 2
    our_views, their_classes = _OURS[classes(ours)], classes(theirs)

    hits, places = _shared(ours, theirs)
    counted = _not_copied(clues, count, owners[hits], places)
    genuine = counted[owners[hits], places] > 0
    their_squares[hits[~genuine]] = 0
    copied = np.bincount(owners[hits[~genuine]], _WORDS[their_classes[hits[~genuine]]], count)
    hits, places = hits[genuine], places[genuine]

    our_sizes = counted @ (our_views**2 * our_squares[:, None])
    by_class = np.bincount(owners * _CLASSES + their_classes, their_squares, count * _CLASSES)
    their_sizes = by_class.reshape(count, _CLASSES) @ _THEIRS_SQUARED

    owners, their_classes = owners[hits], their_classes[hits]
    overlaps = np.zeros((count, len(_COMPARED)))
    if len(hits):
        products = (our_views * our_squares[:, None])[places] * _THEIRS[their_classes]
        starts = np.concatenate(([True], owners[1:] != owners[:-1])).nonzero()[0]
        overlaps[owners[starts]] = np.add.reduceat(products, starts)
    kinds = their_classes >> FLAG_BITS
    rarest = np.zeros(count * len(Kind), np.float32)
    np.maximum.at(rarest, owners * len(Kind) + kinds, rarities[places])

    views = len(_VIEWS)
    measures = np.column_stack(
        (
            (overlaps / (np.sqrt(our_sizes * their_sizes) + 1e-9))[:, :views],
            overlaps[:, views] / (our_sizes[:, views] + _SHORT_TITLE),
            overlaps[:, views + 1] / (their_sizes[:, views + 1] + _SHORT_TITLE),
            rarest.reshape(count, len(Kind))[:, _RAREST],
            their_sizes[:, :3],
            np.bincount(owners, kinds == Kind.WORD, count),
            overlaps[:, 0],
        )
    )
    if not _tells_of_its_title(ours):
        # One title on two uses of a template that tell different stories is the template's, too.
        story = COLUMN["story"]
        both_tell = our_sizes[:, story] * their_sizes[:, story] > 0
        differ = both_tell & (measures[:, story] < _OTHER_STORY)
        same_title = measures[:, COLUMN["grams"]] > _SAME_TITLE
        measures[same_title & differ & (copied >= _TEMPLATE_WORDS)] = 0
    return measures


def classes(terms: Terms) -> Integers:
    kinds = terms >> HASH_BITS & len(Kind) - 1 << FLAG_BITS
    return (kinds | terms & (1 << FLAG_BITS) - 1).astype(np.int64)


def _tells_of_its_title(terms: Terms) -> bool:
    title = terms[(terms >> HASH_BITS + FLAG_BITS == Kind.WORD) & (terms & IN_TITLE > 0)]
    return 2 * int(np.count_nonzero(title & MAX_COUNT)) >= len(title)


def _shared(ours: Terms, theirs: Terms) -> tuple[Integers, Integers]:
    """Where in `theirs` the shared terms stand, and where in `ours`."""
    keys, their_keys = ours >> FLAG_BITS, theirs >> FLAG_BITS
    # A table on the low bits rules out most terms far faster than a search would.
    present = np.zeros(1 << 16, np.bool_)
    present[keys & 0xFFFF] = True
    likely = present.take(their_keys & 0xFFFF).nonzero()[0]
    places = np.minimum(keys.searchsorted(their_keys[likely]), len(keys) - 1)
    found = keys[places] == their_keys[likely]
    return likely[found], places[found]


def _not_copied(clues: Clues, count: int, owners: Integers, places: Integers) -> Weights:
    """For each candidate and each of our terms: 0 if only sentences of both brought it, else 1."""
    terms = clues.fingerprint.term_array()
    counted = np.ones((count, len(terms)), np.float32)
    first = int(terms.searchsorted(np.uint32(Kind.SENTENCE << HASH_BITS + FLAG_BITS)))
    copied = places >= first
    if copied.any():
        sentences, brought = clues.origins
        brings = np.zeros((len(terms) - first + 1, len(terms)), np.float32)
        brings[np.maximum(sentences - first, -1), brought] = 1
        own = np.ones((count, len(brings)), np.float32)
        own[owners[copied], places[copied] - first] = 0
        np.minimum(own @ brings, 1, out=counted)
    return counted
