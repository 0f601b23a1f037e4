import gzip
import io
import os
import random
import subprocess
import sys
import tarfile
import tracemalloc
import zipfile
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.downloads import ends, unpacking
from bot.downloads.unpacking import Unpacker, read_log_file
from bot.errors import UserError
from classifiers.values import Log, LogProblem

TEXT = "10:00:01 锁 held by pid 9\n10:00:02 giving up\n"
DATA = TEXT.encode()
NOISE = random.Random(1).randbytes(4096)
NUMBERED = "".join(f"line {number}\n" for number in range(20_000))


def zipped(members, method=zipfile.ZIP_DEFLATED):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", method) as archive:
        for name, content in members.items():
            archive.writestr(zipfile.ZipInfo(name), content, method)
    return packed.getvalue()


def tarred(members):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w") as archive:
        for name, content in members.items():
            member = tarfile.TarInfo(name)
            if content is None:
                member.type, member.linkname = tarfile.SYMTYPE, "outside.log"
            member.size = len(content or b"")
            archive.addfile(member, io.BytesIO(content or b""))
    return gzip.compress(packed.getvalue(), mtime=0)


def unpack(content, name="f", seconds=60):
    unpacker = Unpacker(seconds)
    unpacker.add(name, content)
    return unpacker.logs, unpacker.problems


PACKINGS = {
    "text": (lambda data: data, "f"),
    "gz": (lambda data: gzip.compress(data, 1, mtime=0), "f"),
    "zip": (lambda data: zipped({"logs/a.log": data}), "f/logs/a.log"),
    "tgz": (lambda data: tarred({"./a.log": data}), "f/a.log"),
    "gz in zip": (lambda data: zipped({"a.gz": gzip.compress(data, mtime=0)}), "f/a.gz"),
}
each_packing = pytest.mark.parametrize(("pack", "name"), PACKINGS.values(), ids=PACKINGS)


@each_packing
def test_reads_a_file_by_its_content(tmp_path, pack, name):
    (tmp_path / "f").write_bytes(pack(DATA))
    assert read_log_file(tmp_path / "f") == ([Log(name, TEXT)], [])


@pytest.mark.parametrize("name", ["missing.log", "."])
def test_a_file_that_cannot_be_opened_is_the_users_to_mend(tmp_path, name):
    with pytest.raises(UserError, match="Cannot read the log"):
        read_log_file(tmp_path / name)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be"])
def test_a_byte_order_mark_changes_nothing(encoding):
    assert unpack(f"\ufeff{TEXT}".encode(encoding)) == ([Log("f", TEXT)], [])


@pytest.mark.parametrize(
    "content",
    [NOISE, TEXT.encode("utf-16-le"), TEXT.encode("utf-32"), b"\x1f\x8b" + NOISE, b"PK\x03\x04no"],
    ids=["binary", "utf-16 without a mark", "utf-32", "bad gz", "bad zip"],
)
def test_what_is_not_text_is_unreadable(content):
    assert unpack(content) == ([], [LogProblem("f", "unreadable")])


def test_a_stray_byte_does_not_cost_the_log():
    assert unpack(b"caf\xe9 is closed\n") == ([Log("f", "caf\ufffd is closed\n")], [])


@each_packing
def test_25_mib_pass_whole(pack, name):
    data = (b"x" * 63 + b"\n") * (25 * 1024 * 1024 // 64)
    [log], problems = unpack(pack(data))
    assert (log.name, len(log.text), problems) == (name, len(data), [])


@each_packing
def test_past_the_cap_both_ends_keep_their_line_numbers(monkeypatch, pack, name):
    monkeypatch.setattr(unpacking, "MAX_FILE_CHARS", 100_000)
    [log], problems = unpack(pack(NUMBERED.encode()))
    kept = {number: line for number, line in enumerate(log.text.split("\n")) if line}
    assert all(line == f"line {number}" for number, line in kept.items())
    assert {0, 2000, 15_000, 19_999} <= kept.keys()
    assert 90_000 < sum(len(line) + 1 for line in kept.values()) <= 100_000
    assert problems == [LogProblem(name, "truncated")]


@given(st.lists(st.text("ab\n")), st.integers(1, 40))
def test_the_ends_of_any_text_have_as_many_lines_as_the_whole(pieces, limit):
    whole = "".join(pieces)
    text, is_whole = ends.both_ends(pieces, limit)
    assert text.count("\n") == whole.count("\n")
    assert is_whole == (len(whole) <= limit)
    assert text == whole or not is_whole


@pytest.mark.parametrize("line_end", ["\r", "\r\n"])
def test_every_kind_of_line_end_ends_one_line(line_end):
    assert unpack(NUMBERED.replace("\n", line_end).encode()) == ([Log("f", NUMBERED)], [])


def test_a_pipe_is_read():
    reading, writing = os.pipe()
    os.write(writing, gzip.compress(DATA))
    os.close(writing)
    [log], _ = read_log_file(Path(f"/dev/fd/{reading}"))
    os.close(reading)
    assert log.text == TEXT


@pytest.mark.parametrize("filling", [b"a", b"\n"])
def test_a_bomb_is_not_expanded_past_the_cap(monkeypatch, filling):
    monkeypatch.setattr(unpacking, "MAX_FILE_CHARS", 2**20)
    monkeypatch.setattr(ends, "MAX_SKIPPED_LINES", 2**19)
    bomb = gzip.compress(filling * 2**20) * 32
    tracemalloc.start()
    _, problems = unpack(bomb)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert problems == [LogProblem("f", "truncated")]
    assert peak < 5 * 2**20


def test_a_huge_tar_header_is_refused():
    assert unpack(tarred({"a" * 2**21: DATA})) == ([], [LogProblem("f", "too-many")])


def test_the_members_of_an_archive_share_its_cap(monkeypatch):
    monkeypatch.setattr(unpacking, "MAX_FILE_CHARS", 10_000)
    logs, problems = unpack(zipped({f"{n}.log": b"line\n" * 1200 for n in range(5)}))
    assert [log.text.count("line") for log in logs] == [1200, 799]
    assert problems == [LogProblem("f/1.log", "truncated"), LogProblem("f", "truncated")]


def test_an_interrupted_gz_keeps_its_start():
    [log], problems = unpack(gzip.compress(NUMBERED.encode())[:20_000])
    assert len(log.text) > 50_000
    assert NUMBERED.startswith(log.text)
    assert problems == [LogProblem("f", "truncated")]


def test_an_interrupted_member_does_not_cut_the_next():
    interrupted = gzip.compress(NUMBERED.encode())[:20_000]
    logs, problems = unpack(zipped({"a.gz": interrupted, "b.log": b"one\ntwo"}))
    assert (logs[1].text, problems) == ("one\ntwo", [LogProblem("f/a.gz", "truncated")])


@pytest.mark.parametrize("pack", [zipped, tarred])
def test_members_are_capped(pack):
    logs, problems = unpack(pack({f"{n}.log": DATA for n in range(unpacking.MAX_MEMBERS + 1)}))
    assert (len(logs), problems) == (unpacking.MAX_MEMBERS, [LogProblem("f", "truncated")])


def test_a_huge_zip_directory_is_refused():
    content = zipped({f"{n:01000}": b"" for n in range(1100)})
    assert unpack(content) == ([], [LogProblem("f", "too-many")])


def test_nesting_is_capped():
    content = DATA
    for _ in range(unpacking.MAX_NESTING):
        content = gzip.compress(content)
    assert unpack(content) == ([Log("f", TEXT)], [])
    assert unpack(gzip.compress(content)) == ([], [LogProblem("f", "too-many")])


def test_endless_headers_run_out_of_time():
    assert unpack(gzip.compress(b"") * 500_000, seconds=0.02) == (
        [],
        [LogProblem("f", "timed-out")],
    )


def test_one_bad_member_does_not_cost_the_others():
    members = {"core": NOISE, "shot.PNG": NOISE, "__MACOSX/._a.log": NOISE, "a.log": DATA}
    assert unpack(zipped(members)) == ([Log("f/a.log", TEXT)], [LogProblem("f/core", "unreadable")])


def test_encrypted_and_unbounded_members_are_unreadable():
    encrypted = bytearray(zipped({"a.log": DATA}))
    encrypted[encrypted.index(b"PK\x01\x02") + 8] |= 1
    for content in (bytes(encrypted), zipped({"a.log": DATA}, zipfile.ZIP_BZIP2)):
        assert unpack(content) == ([], [LogProblem("f/a.log", "unreadable")])


def test_an_archive_with_no_log_in_it_says_so():
    assert unpack(zipped({"shot.png": NOISE})) == ([], [LogProblem("f", "unreadable")])


def test_nothing_is_extracted_and_no_link_is_followed(tmp_path):
    (tmp_path / "outside.log").write_text("private")
    logs, _ = unpack(tarred({"link.log": None, "made.log": DATA}))
    assert logs == [Log("f/made.log", TEXT)]
    assert not (tmp_path / "made.log").exists()


def test_names_are_redacted_short_and_on_one_line():
    token = "ghp_" + "a1B2" * 9
    [log], _ = unpack(zipped({f"{token}\n{'long ' * 200}.log": DATA}))
    assert token not in log.name
    assert log.name.isprintable()
    assert len(log.name) == unpacking.MAX_NAME_CHARS


@each_packing
@given(damage=st.lists(st.tuples(st.integers(0, 400), st.integers(0, 255))), end=st.integers(1))
def test_damage_never_raises_and_never_passes_in_silence(pack, name, damage, end):
    content = bytearray(pack(DATA))
    for position, byte in damage:
        content[position % len(content)] = byte
    logs, problems = unpack(bytes(content[:end]))
    assert logs or problems


def test_reading_a_file_loads_no_http_client():
    script = "import sys, bot.downloads.unpacking; sys.exit('httpx' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0
