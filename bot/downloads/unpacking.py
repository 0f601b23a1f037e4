"""Turning a file, packed or not, into logs, within limits."""

import gzip
import io
import shutil
import tarfile
import tempfile
import time
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import IO, cast

import webencodings  # type: ignore[import-untyped]

from bot.downloads.ends import both_ends, whole_lines
from bot.downloads.memory import hold
from bot.errors import UserError
from classifiers.text.redaction import redact
from classifiers.values import Log, LogProblem, Reason

MAX_FILE_CHARS = 32 * 1024 * 1024  # that are kept of the text in one file
MAX_ISSUE_CHARS = 64 * 1024 * 1024  # and of that in all of an issue's files
MAX_MEMBERS = 100  # files read from one archive, nested ones included
MAX_HEADER_BYTES = 1024 * 1024  # a zip's directory, which is loaded whole, or a tar's header
MAX_NESTING = 4  # a .tgz counts twice
MAX_UNPACKING_SECONDS = 5  # of processor time, for one file
MAX_LOCAL_SECONDS = 60  # for one that the user named
MAX_NAME_CHARS = 120

_GZIP = b"\x1f\x8b"
_ZIP = (b"PK\x03\x04", b"PK\x05\x06")
_TAR, _TAR_OFFSET = (b"ustar\x00", b"ustar  \x00"), 257
_NOT_LOGS = (".png", ".jpg", ".jpeg", ".gif", ".webp", ".mp4", ".mov", ".pdf", ".ds_store")
_MAX_JUNK_SHARE = 0.2
_READ_BYTES = 16 * 1024  # small, because a read that meets an early end is lost
_LONGEST_PATH = 4096
# The archive modules report damage under all of these. RuntimeError is for encryption.
_DAMAGE = (
    zipfile.BadZipFile,
    tarfile.TarError,
    zlib.error,
    OSError,
    EOFError,
    ValueError,
    IndexError,
    OverflowError,
    RuntimeError,
)


def read_log_file(path: Path) -> tuple[list[Log], list[LogProblem]]:
    unpacker = Unpacker(MAX_LOCAL_SECONDS)
    try:
        with path.open("rb") as file, scratch_file() as copy:
            if not file.seekable():  # a pipe
                shutil.copyfileobj(file, copy)
            unpacker.add(path.name, file if file.seekable() else copy)
    except OSError as error:
        raise UserError(f"Cannot read the log {path}: {error.strerror}.") from None
    return unpacker.logs, unpacker.problems


def scratch_file() -> IO[bytes]:
    """In memory while it is small, then in a temporary file that has no name."""
    return tempfile.SpooledTemporaryFile(max_size=1024 * 1024)


class _PastLimit(Exception):
    def __init__(self, reason: Reason) -> None:
        self.reason = reason


class _Bounded(io.BufferedIOBase):
    """Stops an archive whose headers, rather than its content, are huge or never end."""

    def __init__(self, stream: IO[bytes], deadline: float) -> None:
        self._stream, self._deadline = stream, deadline

    def read(self, size: int | None = -1, /) -> bytes:
        if time.thread_time() > self._deadline:
            raise _PastLimit("timed-out")
        if size is not None and size > MAX_HEADER_BYTES:
            raise _PastLimit("too-many")
        return self._stream.read(MAX_HEADER_BYTES if size is None or size < 0 else size)

    def seek(self, offset: int, whence: int = 0, /) -> int:
        return self._stream.seek(offset, whence)

    def tell(self) -> int:
        return self._stream.tell()

    def seekable(self) -> bool:
        return True


class Unpacker:
    """Collects the logs in one issue's files. A file's content tells its kind, never its name."""

    def __init__(
        self, seconds_for_each: float = MAX_UNPACKING_SECONDS, chars: int | None = None
    ) -> None:
        self.logs: list[Log] = []
        self._problems: list[LogProblem] = []
        self._seconds = seconds_for_each
        self._issue_room = chars or MAX_ISSUE_CHARS
        self._file_room = 0
        self._members_left = 0
        self._deadline = 0.0
        self._ended_early = False

    @property
    def problems(self) -> list[LogProblem]:
        return list(dict.fromkeys(self._problems))

    @property
    def is_full(self) -> bool:
        return self._issue_room <= 0

    def add(self, name: str, content: bytes | IO[bytes], *, cut: bool = False) -> None:
        """Content that is `cut` is the start of a larger file."""
        self._file_room = min(MAX_FILE_CHARS, self._issue_room)
        self._members_left = MAX_MEMBERS
        self._deadline = time.thread_time() + self._seconds
        self._ended_early = cut
        results = len(self.logs) + len(self._problems)
        try:
            self._unpack(name, io.BytesIO(content) if isinstance(content, bytes) else content, 0)
        except _PastLimit as limit:
            self.note(name, "truncated" if self._ended_early else limit.reason)
        if len(self.logs) + len(self._problems) == results:  # an archive with no log in it
            self.note(name, "unreadable")

    def note(self, name: str, reason: Reason, retry_at: float | None = None) -> None:
        self._problems.append(LogProblem(_shown(name), reason, retry_at))

    def _unpack(self, name: str, content: IO[bytes], depth: int) -> None:
        stream = cast(IO[bytes], _Bounded(content, self._deadline))
        try:
            stream.seek(0)
            start = stream.read(tarfile.BLOCKSIZE)
            stream.seek(0)
            if not (start.startswith((_GZIP, *_ZIP)) or start.startswith(_TAR, _TAR_OFFSET)):
                self._keep_text(name, stream)
            elif depth == MAX_NESTING:
                self.note(name, "too-many")
            elif start.startswith(_GZIP):
                self._unpack(name, cast(IO[bytes], gzip.GzipFile("", "rb", 0, stream)), depth + 1)
            else:
                open_archive = self._open_zip if start.startswith(_ZIP) else self._open_tar
                open_archive(name, stream, depth + 1)
        except _DAMAGE:
            self.note(name, "truncated" if self._ended_early else "unreadable")

    def _open_zip(self, name: str, stream: IO[bytes], depth: int) -> None:
        with zipfile.ZipFile(stream) as archive:
            for member in archive.infolist():
                if not member.file_size or not _may_be_log(member.filename):
                    continue
                if not self._admit_member(name):
                    return
                path = f"{name}/{member.filename}"
                # zipfile expands bzip2 and LZMA without a bound.
                if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                    self.note(path, "unreadable")
                    continue
                try:
                    with archive.open(member) as content:
                        self._unpack(path, content, depth)
                except _DAMAGE:
                    self.note(path, "unreadable")

    def _open_tar(self, name: str, stream: IO[bytes], depth: int) -> None:
        with tarfile.open(fileobj=stream, mode="r:") as archive:
            for member in archive:
                if not member.isreg() or member.size <= 0 or not _may_be_log(member.name):
                    continue
                if not self._admit_member(name):
                    return
                path = f"{name}/{member.name.removeprefix('./')}"
                if not member.issparse() and (content := archive.extractfile(member)):
                    self._unpack(path, content, depth)
                else:
                    self.note(path, "unreadable")

    def _admit_member(self, archive: str) -> bool:
        if self._members_left <= 0 or self._file_room <= 0:
            self.note(archive, "truncated")
            return False
        self._members_left -= 1
        self._ended_early = False
        return True

    def _keep_text(self, name: str, stream: IO[bytes]) -> None:
        if self._file_room <= 0:
            self.note(name, "too-many")
            return
        text, is_whole = both_ends(map(hold, self._decoded(stream)), self._file_room)
        junk = text.count("\0") + text.count("\ufffd")
        if junk > _MAX_JUNK_SHARE * min(len(text), self._file_room):
            self.note(name, "unreadable")
            return
        used = len(text) if is_whole else self._file_room
        self._file_room -= used
        self._issue_room -= used
        if self._ended_early or not is_whole:
            self.note(name, "truncated")
        self.logs.append(Log(_shown(name), whole_lines(text) if self._ended_early else text))

    def _decoded(self, stream: IO[bytes]) -> Iterator[str]:
        """With every kind of line end as LF. What came before an early end is kept."""
        line_ends = io.IncrementalNewlineDecoder(None, translate=True)
        pieces, _encoding = webencodings.iter_decode(
            iter(lambda: stream.read(_READ_BYTES), b""), "utf-8"
        )
        try:
            yield from map(line_ends.decode, pieces)
        except (EOFError, tarfile.ReadError, _PastLimit):
            self._ended_early = True
        yield line_ends.decode("", final=True)


def _may_be_log(member: str) -> bool:
    is_macos_metadata = member.rpartition("/")[2].startswith("._")
    return not is_macos_metadata and not member.lower().endswith(_NOT_LOGS)


def _shown(name: str) -> str:
    name = redact(name[:_LONGEST_PATH])
    if len(name) > MAX_NAME_CHARS:
        half = MAX_NAME_CHARS // 2
        name = f"{name[: half - 1]}…{name[-half:]}"
    return "".join(character if character.isprintable() else " " for character in name)
