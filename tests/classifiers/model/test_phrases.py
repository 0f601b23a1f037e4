import pytest

from classifiers.model.phrases import Matcher
from classifiers.model.words import words_of

CONCEPTS = {
    "other-lock": "screen lock",
    "denial": "not, no",
    "lock": "lock, (pid|socket) [control] file, 锁",
    "kept": "@lock _ (remain|残留)",
    "blamed": "crash ... @kept",
}
MATCHER = Matcher(CONCEPTS, masking=["other-lock"], deniable=["kept"])


@pytest.mark.parametrize(
    ("sentence", "concepts"),
    [
        ("Two locks", ["lock"]),
        ("socket control file", ["lock"]),
        ("control file", []),
        ("The PID file remains", ["lock", "kept"]),
        ("The lock sadly still remains", ["lock", "kept"]),
        ("The lock is gone but pain remains", ["lock"]),
        ("What remains is the lock", ["lock"]),
        ("After it crashed at night the lock remained", ["lock", "kept", "blamed"]),
        ("No lock remains", ["denial", "lock"]),
        ("The screen lock remains", ["other-lock"]),
        ("锁文件一直残留", ["lock", "kept"]),
        ("", []),
    ],
)
def test_finds(sentence, concepts):
    assert [list(CONCEPTS)[number] for number in MATCHER.find(words_of(sentence))] == concepts
