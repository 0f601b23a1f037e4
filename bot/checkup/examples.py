"""The reports in examples/, which a wheel holds too."""

from functools import cache
from pathlib import Path

_PACKAGE = Path(__file__).parents[1]
NAMES = ("stale-lock", "no-notifications", "stalled-worker-zh")


@cache
def example_files() -> dict[str, bytes]:
    """By file name: NAME.md, and NAME.log for an example that has a log."""
    in_wheel, in_checkout = _PACKAGE / "examples", _PACKAGE.parent / "examples"
    folder = in_wheel if in_wheel.is_dir() else in_checkout
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.stem in NAMES}
