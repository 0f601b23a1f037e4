"""The hazard patterns, one TOML file each.

A file's name is the pattern's id, which is public and stored: never rename one.
"""

import math
import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Any


@dataclass(frozen=True, slots=True)
class TeamAdvice:
    """What a team wrote about a pattern of its own. It is untrusted text."""

    name: str
    check: str
    fix: str | None = None
    link: str | None = None


@dataclass(frozen=True, slots=True)
class Pattern:
    id: str
    family: str
    mechanism: str
    # Whether it is a stored claim that nobody checks against the current process.
    breaks_proof_of_state: bool = False
    team: TeamAdvice | None = None  # a built-in pattern's advice is in the templates


def _read_definitions() -> dict[str, dict[str, Any]]:
    paths = sorted(Path(__file__).parent.glob("*.toml"))
    files = [(path.stem, tomllib.loads(path.read_text("utf-8"))) for path in paths]
    return dict(sorted(files, key=lambda file: file[1].get("position", math.inf)))


# What each file holds. `classifiers.model.lexicon` reads the concepts and signatures.
DEFINITIONS = _read_definitions()

PATTERNS: dict[str, Pattern] = {
    name: Pattern(
        name,
        file["family"],
        " ".join(file["mechanism"].split()),
        file.get("breaks-proof-of-state", False),
    )
    for name, file in DEFINITIONS.items()
}

FAMILIES: tuple[str, ...] = tuple(dict.fromkeys(pattern.family for pattern in PATTERNS.values()))
