import pytest

from classifiers.pointers.files import find_pointers, resolve
from classifiers.text.document import read
from classifiers.values import Log, Report

TREE = [
    "src/gateway/spool.py",
    "src/gateway/locks.py",
    "src/gateway/main.py",
    "src/index.ts",
    "src/cron/timer.ts",
    "src/mail/send.ts",
    "src/chat/send.ts",
    "pkg/lease/renew.go",
    "core/src/main/java/com/acme/queue/Poller.java",
    "src/Workers/Drain.cs",
    "tests/test_spool.py",
    "vendor/retry/backoff.go",
    "queue.py",
]


def found(body, **more):
    pointers = find_pointers(read(Report("Title", body, **more)))
    return [(one.path, one.line) for one in resolve(pointers, TREE, "gateway")]


@pytest.mark.parametrize(
    ("line", "place"),
    [
        ('File "/v/lib/python3.12/site-packages/gateway/spool.py", line 8, in f', (0, 8)),
        ('File "C:\\Users\\a b\\gateway\\src\\gateway\\main.py", line 8, in f', (2, 8)),
        ("at tick (file:///usr/lib/node_modules/gateway/src/cron/timer.ts:41:7)", (4, 41)),
        ("at tick (/usr/lib/node_modules/gateway/dist/cron/timer.js:41:7)", (4, None)),
        ("at main (/home/ann/gateway/src/index.ts:3:1)", (3, 3)),
        ("\t/go/pkg/mod/github.com/acme/gateway@v1.2.0/pkg/lease/renew.go:77 +0x1d", (7, 77)),
        ("at com.acme.queue.Poller$Loop.run(Poller.java:120)", (8, 120)),
        ("at Acme.Drain.Run() in D:\\a\\src\\Workers\\Drain.cs:line 15", (9, 15)),
        ("I think it is in `locks.py`.", (1, None)),
        ("see mail/send.ts#L9", (5, 9)),
        ("问题在src/cron/timer.ts里", (4, None)),
    ],
)
def test_frames_and_names_resolve(line, place):
    assert found(line) == [(TREE[place[0]], place[1])]


@pytest.mark.parametrize(
    "line",
    [
        "it is in send.ts",
        "at main (/home/ann/shop/src/index.ts:3:1)",
        "I run main.py",
        'File "/usr/lib/python3.12/queue.py", line 171, in get',
        'File "/v/lib/python3.12/site-packages/other/locks.py", line 8, in f',
        'File "/home/ann/shop/locks.py", line 8, in f',
        "at tick (/app/node_modules/other/src/cron/timer.ts:41:7)",
        "at org.other.Poller.run(Poller.java:120)",
        "tests/test_spool.py:4 and retry/backoff.go:9",
        "https://github.com/other/thing/blob/main/src/cron/timer.ts#L4",
        "> somebody else blamed src/cron/timer.ts",
    ],
)
def test_what_is_in_doubt_or_somebody_elses_does_not(line):
    assert found(line) == []


def test_the_innermost_frame_comes_first_and_each_file_once():
    frames = [("main", 1), ("spool", 2), ("spool", 3), ("locks", 4)]
    log = "".join(f'  File "src/gateway/{name}.py", line {n}, in f\n' for name, n in frames)
    places = found("Maybe timer.ts?", logs=(Log("a.log", log),))
    assert [line for _, line in places] == [4, 3, 1, None]
