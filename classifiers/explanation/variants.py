"""The causes that one pattern can have."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from importlib.resources import files


@dataclass(frozen=True, slots=True)
class Variant:
    cause: str


@cache
def variants_of(pattern: str) -> Mapping[str, Variant]:
    """By id. A pattern needs none."""
    file = files(__package__) / "cues" / f"{pattern}.toml"
    tables = tomllib.loads(file.read_text("utf-8"))["variants"] if file.is_file() else {}
    return {name: Variant(table["cause"]) for name, table in tables.items()}
