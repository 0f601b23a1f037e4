"""How alike a report and each of its candidates are, by several measures of their terms."""

from collections.abc import Sequence

import numpy as np

from classifiers.related.fingerprint import (
    FLAG_BITS,
    HASH_BITS,
    IN_LEAD,
    IN_TITLE,
    MAX_COUNT,
    Fingerprint,
    Kind,
    Terms,
)
from classifiers.related.index import EMPHASIS, stack
from classifiers.related.postings import Floats, Integers
from classifiers.related.rarity import Rarity

# A term's class is its kind and its flags. A view gives each class a weight.
_CLASSES = len(Kind) << FLAG_BITS
_KIND, _FLAGS = np.divmod(np.arange(_CLASSES), 1 << FLAG_BITS)
_WORDS = _KIND <= Kind.NAME
_VIEWS = {
    "text": _WORDS * EMPHASIS[_FLAGS],
    "title": _WORDS * (_FLAGS & IN_TITLE > 0),
    "body": _WORDS * np.log2(1 + (_FLAGS & MAX_COUNT)),
    "lead": _WORDS * (_FLAGS & (IN_TITLE | IN_LEAD) > 0),
    "names": (_KIND == Kind.NAME) * EMPHASIS[_FLAGS],
    "errors": _KIND == Kind.ERROR,
    "frames": _KIND == Kind.FRAME,
    "pairs": (_KIND == Kind.PAIR) * EMPHASIS[_FLAGS],
    "grams": _KIND == Kind.GRAM,
    "topic": _KIND == Kind.TOPIC,
    "any": _WORDS,
}
# The report's view, and the candidate's.
_COMPARED = {view: (view, view) for view in _VIEWS} | {
    "our title": ("title", "any"),
    "their title": ("any", "title"),
}
_COLUMN = {name: column for column, name in enumerate(_COMPARED)}
_OURS = np.array([_VIEWS[ours] for ours, _ in _COMPARED.values()], np.float64).T.copy()
_THEIRS = np.array([_VIEWS[theirs] for _, theirs in _COMPARED.values()], np.float64).T.copy()
_THEIRS_SQUARED = _THEIRS**2
_RAREST = (Kind.WORD, Kind.NAME, Kind.PAIR)
_SHORT_TITLE = 0.05  # covering a title of one plain word proves little

Measures = dict[str, Floats]


def compare(report: Fingerprint, candidates: Sequence[Fingerprint], rarity: Rarity) -> Measures:
    """Each measure for each candidate. The names of the views stand for their cosines."""
    count = len(candidates)
    ours = report.term_array()
    theirs, owners = stack(candidates)
    our_rarity, our_weights = rarity.weigh(ours)
    _, their_weights = rarity.weigh(theirs)
    our_views, their_classes = _OURS[_classes(ours)], _classes(theirs)

    our_sizes = our_weights**2 @ our_views**2
    by_class = np.bincount(owners * _CLASSES + their_classes, their_weights**2, count * _CLASSES)
    their_sizes = by_class.reshape(count, _CLASSES) @ _THEIRS_SQUARED

    hits, places = _shared(ours, theirs)
    owners, their_classes = owners[hits], their_classes[hits]
    overlaps = np.zeros((count, len(_COMPARED)))
    if len(hits):
        products = (our_views * our_weights[:, None] ** 2)[places] * _THEIRS[their_classes]
        starts = np.flatnonzero(np.diff(owners, prepend=-1))
        overlaps[owners[starts]] = np.add.reduceat(products, starts)
    rarest = np.zeros(count * len(Kind))
    np.maximum.at(
        rarest, owners * len(Kind) + _KIND[their_classes], our_rarity[places].astype(float)
    )

    cosines = overlaps / (np.sqrt(our_sizes * their_sizes) + 1e-9)
    our_title, their_title = _COLUMN["our title"], _COLUMN["their title"]
    return {
        **{view: cosines[:, _COLUMN[view]] for view in _VIEWS},
        "our title covered": overlaps[:, our_title] / (our_sizes[our_title] + _SHORT_TITLE),
        "their title covered": overlaps[:, their_title]
        / (their_sizes[:, their_title] + _SHORT_TITLE),
        **{f"rarest {kind.name.lower()}": rarest[kind :: len(Kind)] for kind in _RAREST},
        **{
            f"their {view} size": their_sizes[:, _COLUMN[view]]
            for view in ("text", "title", "body")
        },
        "shared words": np.bincount(owners, _KIND[their_classes] == Kind.WORD, count).astype(float),
        "shared size": overlaps[:, _COLUMN["text"]],
    }


def _shared(ours: Terms, theirs: Terms) -> tuple[Integers, Integers]:
    """Where in `theirs` the shared terms stand, and where in `ours`."""
    keys, their_keys = ours >> FLAG_BITS, theirs >> FLAG_BITS
    # A table on the low bits rules out most terms far faster than a search would.
    present = np.zeros(1 << 16, np.bool_)
    present[keys & 0xFFFF] = True
    likely = np.flatnonzero(present.take(their_keys & 0xFFFF))
    places = keys.searchsorted(their_keys[likely]).clip(max=len(keys) - 1)
    found = keys[places] == their_keys[likely]
    return likely[found], places[found]


def _classes(terms: Terms) -> Integers:
    kinds = terms >> HASH_BITS + FLAG_BITS
    return (kinds << FLAG_BITS | terms & (1 << FLAG_BITS) - 1).astype(np.int64)
