"""Adding settings to `.env`: all or none, for the owner's eyes only, and losing nothing."""

import io
import json
import os
import tempfile
import textwrap
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from dotenv.parser import parse_stream

from bot.config.settings import ENV_FILE
from bot.errors import UserError


def env_path() -> Path:
    """Through a symbolic link, which then stays one."""
    return ENV_FILE.resolve()


def check_writable() -> None:
    """Rehearses `store`, since GitHub hands the key over only once."""
    with _explained():
        text = _read()
        if text is None:
            tempfile.TemporaryFile(dir=env_path().parent).close()
        else:
            _with_settings(text, {})
            _replace(text)  # fails where the file itself is mounted into a container


def store(settings: Mapping[str, str]) -> None:
    with _explained():
        _replace(_with_settings(_read() or "", settings))


def _read() -> str | None:
    path = env_path()
    if not path.exists():
        return None
    if not path.is_file():
        raise UserError(f"Cannot store the App's credentials: {path} is not a regular file.")
    return path.read_bytes().decode("utf-8-sig")


def _with_settings(text: str, settings: Mapping[str, str]) -> str:
    kept = ""
    for binding in parse_stream(io.StringIO(text)):
        if binding.error:
            # An open quote would swallow the lines that are added.
            raise UserError(
                f"{env_path()} has a line that is not NAME=value, at or after line "
                f"{binding.original.line}. Mend it first."
            )
        lines = binding.original.string
        superseded = (binding.key or "").upper() in settings
        kept += textwrap.indent(lines, "# ") if superseded else lines
    if kept and not kept.endswith("\n"):
        kept += "\n"
    return kept + "".join(f"{name}={json.dumps(value)}\n" for name, value in settings.items())


def _replace(text: str) -> None:
    path = env_path()
    descriptor, name = tempfile.mkstemp(dir=path.parent, prefix=f"{path.name}.")  # mode 0600
    try:
        with os.fdopen(descriptor, "wb") as draft:
            draft.write(text.encode())
            draft.flush()
            os.fsync(descriptor)
        Path(name).replace(path)
    finally:
        Path(name).unlink(missing_ok=True)


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise UserError(
            f"Cannot store the App's credentials in {env_path()}: {error.strerror}. "
            "ARK must be able to write to that file and its folder."
        ) from None
    except UnicodeDecodeError:
        raise UserError(f"{env_path()} is not UTF-8 text. Save it as UTF-8.") from None
