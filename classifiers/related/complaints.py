"""Whether a title reports a fault. Wishes and questions repeat too, and are no recurring fault."""

import json
import math
import re
from functools import cache, lru_cache
from pathlib import Path

from classifiers.related.words import title_stems

# Each stem's share in the odds of a fault, written by benchmarks/related_fit.py.
COMPLAINT_WORDS = Path(__file__).with_name("complaint_words.json")

_WISH = re.compile(
    r"^(?:[\w./-]+: )?\W{0,3}(?:feat\b|feature\W{0,2}[\]:]|enhancement|rfc|proposal|suggestion)"
    r"|feature request|功能(?:请求|建议)",
    re.IGNORECASE,
)


def is_wish(title: str) -> bool:
    return _WISH.search(title) is not None


@lru_cache(maxsize=30_000)
def complaint(title: str) -> float:
    """From -1 for a wish to 1 for a fault."""
    odds = math.fsum(_weights().get(stem, 0.0) for stem in title_stems(title))
    return -1.0 if is_wish(title) else math.tanh(odds / 2)


@cache
def _weights() -> dict[str, float]:
    weights: dict[str, float] = json.loads(COMPLAINT_WORDS.read_bytes())
    return weights
