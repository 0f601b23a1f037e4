"""Turning a file, packed or not, into logs, within limits."""

import gzip
import io
import tarfile
import time
import zipfile
import zlib
from pathlib import Path
from typing import IO, Literal

import webencodings  # type: ignore[import-untyped]

from bot.errors import UserError
from classifiers.text.redaction import redact
from classifiers.values import Log, LogProblem

MAX_FILE_BYTES = 32 * 1024 * 1024  # of one file, and of the text in it
MAX_ISSUE_BYTES = 64 * 1024 * 1024  # of the text in all of an issue's files
MAX_MEMBERS = 100  # files read from one archive, nested ones included
MAX_ZIP_ENTRIES = 10_000
MAX_NESTING = 4  # a .tgz counts twice
MAX_UNPACKING_SECONDS = 5  # of processor time, for one file
MAX_NAME_CHARS = 120

Reason = Literal[
    "truncated",
    "not-found",
    "host-not-allowed",
    "timed-out",
    "unreachable",
    "unreadable",
    "too-many",
]

_GZIP = b"\x1f\x8b"
_ZIP = (b"PK\x03\x04", b"PK\x05\x06")
_ZIP_ENTRY = b"PK\x01\x02"
_TAR, _TAR_OFFSET = (b"ustar\x00", b"ustar  \x00"), 257
_NOT_LOGS = (".png", ".jpg", ".jpeg", ".gif", ".webp", ".mp4", ".mov", ".pdf", ".ds_store")
_MAX_JUNK_SHARE = 0.2
_READ_BYTES = 4096  # small, because a read that meets an early end is lost
_LONGEST_LINE = 64 * 1024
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
    try:
        with path.open("rb") as file:
            content = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise UserError(f"Cannot read the log {path}: {error.strerror}.") from None
    unpacker = Unpacker()
    unpacker.add(path.name, content)
    return unpacker.logs, unpacker.problems


class _Overtime(Exception):
    pass


class _Timed(io.BytesIO):
    """Stops an archive whose headers, rather than its content, never end."""

    def __init__(self, content: bytes, deadline: float) -> None:
        super().__init__(content)
        self._deadline = deadline

    def read(self, size: int | None = -1, /) -> bytes:
        if time.thread_time() > self._deadline:
            raise _Overtime
        return super().read(size)


class Unpacker:
    """Collects the logs in one issue's files. A file's content tells its kind, never its name."""

    def __init__(self) -> None:
        self.logs: list[Log] = []
        self._problems: list[LogProblem] = []
        self._issue_bytes_left = MAX_ISSUE_BYTES
        self._file_bytes_left = 0
        self._members_left = 0
        self._deadline = 0.0

    @property
    def problems(self) -> list[LogProblem]:
        return list(dict.fromkeys(self._problems))

    @property
    def is_full(self) -> bool:
        return self._issue_bytes_left <= 0

    def add(self, name: str, content: bytes, *, cut: bool = False) -> None:
        """Content that is `cut`, or longer than MAX_FILE_BYTES, is the start of a larger file."""
        self._file_bytes_left = min(MAX_FILE_BYTES, self._issue_bytes_left)
        self._members_left = MAX_MEMBERS
        self._deadline = time.thread_time() + MAX_UNPACKING_SECONDS
        results = len(self.logs) + len(self._problems)
        try:
            self._unpack(name, content, depth=0, cut=cut or len(content) > MAX_FILE_BYTES)
        except _Overtime:
            self.note(name, "timed-out")
        if len(self.logs) + len(self._problems) == results:  # an archive with no log in it
            self.note(name, "unreadable")

    def note(self, name: str, reason: Reason) -> None:
        self._problems.append(LogProblem(_shown(name), reason))

    def _unpack(self, name: str, content: bytes, depth: int, cut: bool) -> None:
        if content.startswith(_GZIP):
            open_archive = self._open_gzip
        elif content.startswith(_ZIP):
            open_archive = self._open_zip
        elif content.startswith(_TAR, _TAR_OFFSET):
            open_archive = self._open_tar
        else:
            self._keep_text(name, content, cut)
            return
        if depth == MAX_NESTING:
            self.note(name, "too-many")
            return
        try:
            open_archive(name, content, depth + 1, cut)
        except _DAMAGE:
            self.note(name, "truncated" if cut else "unreadable")

    def _open_gzip(self, name: str, content: bytes, depth: int, cut: bool) -> None:
        with gzip.GzipFile(fileobj=_Timed(content, self._deadline)) as stream:
            self._unpack_stream(name, stream, depth)

    def _open_zip(self, name: str, content: bytes, depth: int, cut: bool) -> None:
        # A zip's directory comes last, and is loaded whole before any limit could apply.
        if cut or content.count(_ZIP_ENTRY) > MAX_ZIP_ENTRIES:
            self.note(name, "too-many")
            return
        with zipfile.ZipFile(_Timed(content, self._deadline)) as archive:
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
                    with archive.open(member) as stream:
                        self._unpack_stream(path, stream, depth)
                except _DAMAGE:
                    self.note(path, "unreadable")

    def _open_tar(self, name: str, content: bytes, depth: int, cut: bool) -> None:
        with tarfile.open(fileobj=_Timed(content, self._deadline), mode="r:") as archive:
            for member in archive:
                if not member.isreg() or member.size <= 0 or not _may_be_log(member.name):
                    continue
                if not self._admit_member(name):
                    return
                # tarfile would drop the part that is there of a member that was cut short.
                start = content[member.offset_data : member.offset_data + member.size]
                path = f"{name}/{member.name.removeprefix('./')}"
                if member.issparse():
                    self.note(path, "unreadable")
                elif len(start) == member.size:
                    self._unpack(path, start, depth, cut=False)
                else:
                    self._unpack(path, start, depth, cut=True)
                    break
        if cut:
            self.note(name, "truncated")

    def _admit_member(self, archive: str) -> bool:
        if self._members_left <= 0 or self._file_bytes_left <= 0:
            self.note(archive, "truncated")
            return False
        self._members_left -= 1
        return True

    def _unpack_stream(self, name: str, stream: IO[bytes] | gzip.GzipFile, depth: int) -> None:
        content = io.BytesIO()
        cut = False
        try:
            while content.tell() <= MAX_FILE_BYTES and (chunk := stream.read(_READ_BYTES)):
                content.write(chunk)
        except EOFError:
            if not content.tell():
                raise
            cut = True
        self._unpack(name, content.getvalue(), depth, cut or content.tell() > MAX_FILE_BYTES)

    def _keep_text(self, name: str, content: bytes, cut: bool) -> None:
        if self._file_bytes_left <= 0:
            self.note(name, "too-many")
            return
        cut = cut or len(content) > self._file_bytes_left
        content = content[: self._file_bytes_left]
        text, _encoding = webencodings.decode(content, "utf-8")
        if text.count("\0") + text.count("\ufffd") > _MAX_JUNK_SHARE * len(text):
            self.note(name, "unreadable")
            return
        self._file_bytes_left -= len(content)
        self._issue_bytes_left -= len(content)
        if cut:
            # Half a line may hold half a secret, which redaction would not know.
            text = text[: text.rfind("\n", -_LONGEST_LINE) + 1 or None]
            self.note(name, "truncated")
        self.logs.append(Log(_shown(name), text))


def _may_be_log(member: str) -> bool:
    is_macos_metadata = member.rpartition("/")[2].startswith("._")
    return not is_macos_metadata and not member.lower().endswith(_NOT_LOGS)


def _shown(name: str) -> str:
    name = redact(name[:_LONGEST_PATH])
    if len(name) > MAX_NAME_CHARS:
        half = MAX_NAME_CHARS // 2
        name = f"{name[: half - 1]}…{name[-half:]}"
    return "".join(character if character.isprintable() else " " for character in name)
