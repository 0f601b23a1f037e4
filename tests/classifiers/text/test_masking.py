import pytest
from hypothesis import given
from hypothesis import strategies as st

from classifiers.text.masking import mask, mask_title

# None of these is redacted first: masking must hold on its own.
PLACES = [
    "connect failed, retrying with {}",
    "connect(db, svc, {}) failed",
    "dial svc:{}@tcp(db:3306)/shop",
    "sqlplus scott/{}@orcl",
    "X_UNHEARD_OF={} ./run",
    "tool login -k {} --verbose",
    "| svc | {} | failed |",
    "(set-it! :vault {})",
    '<login who="svc" what="{}"/>',
    "AUTH svc {}",
    "machine db login svc password {}",
    "GET /v1/{}/status failed",
    "登录时用{}失败",
]
SECRETS = [
    "hunter2xyzQ9",
    "swordfish",
    "correcthorsebatterystaple",
    "kQzXwPvRmT",
    "48291573",
    "Summer2024!",
    "p@ss#w0rd",
    "0a1b2c3d4e5f60718293a4b5c6d7e8f9",
    "0b7e44c1-93aa-4f0e-8d21-6c5b7a9e1f30",
    "dGhp/cyBp+cyBh==",
    "blue_horse_4471",
]


@pytest.mark.parametrize("place", PLACES)
def test_a_value_is_masked_wherever_it_stands(place):
    for secret in SECRETS:
        masked = mask(place.format(secret))
        assert "[redacted]" in masked
        scraps = {secret[at : at + 4] for at in range(len(secret) - 3)}
        assert not [scrap for scrap in scraps if scrap in masked and scrap not in place], masked


@pytest.mark.parametrize(
    ("text", "secret"),
    [
        ("the admin password is sunshine and it fails", "sunshine"),
        ("I changed the password to window yesterday", "window"),
        ("login as svc with monkey fails", "monkey"),
        ("DB_PW=server", "server"),
        ("X=postgres", "postgres"),
        ("IDENTIFIED BY 483920", "483920"),
        ("the pin is 4821", "4821"),
        ("pass=123", "123"),
        ("passphrase 'green table river' was refused", "table"),
        ("密码是芝麻开门", "芝麻开门"),
    ],
)
def test_a_plain_word_is_masked_where_a_credential_stands(text, secret):
    assert secret not in mask(text)


@pytest.mark.parametrize(
    "text",
    [
        "The job doesn't resume, and it's still `running` after 3 restarts (about 45s apart).",
        "2026-01-05T04:17:21.120Z ERROR lock held by pid 43120, see /var/run/gateway.lock",
        "Scheduled restart job, restart counter is at 48211.",
        "Back-off restarting failed container (x48211 over 3h)",
        "HTTP 413 on attempt 9120: ECONNRESET, status=running, runningAtMs is not cleared",
        '{"status": "pending", "error": "session not found"}',
        "The token is no longer valid after the reset, so it sent 1500 messages.",
        "It puts the auth profile into cooldown, a token waste per occurrence since Feb 5, 2026.",
        "QMD and iMessage hang on /data/harbor.lock: messages.128.content.1 is rejected",
        "E7731: shard map is behind since v2026.2.3",
        "重启后任务一直显示 running，重试了 5000 次。",
    ],
)
def test_what_a_reader_needs_stays(text):
    assert mask(text) == text


def test_the_id_that_a_finding_rests_on_stays_if_it_is_named_as_one():
    assert mask("job_id=a81f3c failed on x9Kq2", {"a81f3c"}) == "job_id=a81f3c failed on [redacted]"
    assert mask("evt_1Nq8Zx failed", {"evt_1Nq8Zx"}) == "evt_1Nq8Zx failed"
    assert mask("bind hunter2xyzQ9 failed", {"hunter2xyzQ9"}) == "bind [redacted] failed"


@pytest.mark.parametrize(
    ("text", "masked"),
    [
        ("bad hello [104 117 110 116 101 114 50]", "bad hello [[redacted]]"),
        (r"got b'\x68\x75\x61\x74\x65'", "got b'[redacted]'"),
        ("got <Buffer 68 75 61 74 65 72>", "got <Buffer [redacted]>"),
        ("GET /in?q=%68%75%6E%74%65%72 failed", "GET /in?q=[redacted] failed"),
        ("got 12:34:56:78:90:12:34", "got [redacted]"),
        ("seed phrase: abandon ability able about, retrying", "seed phrase: [redacted], retrying"),
        ("app password wxyz efgh ijkl mnop rejected", "app password [redacted] rejected"),
        ("params: 48291375 rejected", "params: [redacted] rejected"),
        ("failed value=übergeheim for größerAlsAlles", "failed value=[redacted] for [redacted]"),
    ],
)
def test_a_value_made_of_harmless_pieces_is_masked(text, masked):
    assert mask(text) == masked


def test_invalid_is_no_name_for_an_id():
    assert "x9Y8z7w6" not in mask("login failed, invalid: x9Y8z7w6", {"x9Y8z7w6"})


def test_a_title_keeps_rare_names():
    assert mask_title("Zorbly hangs with hunter2xyzQ9") == "Zorbly hangs with [redacted]"


@given(st.lists(st.sampled_from([*PLACES, *SECRETS]) | st.text(max_size=8)).map(" ".join))
def test_masking_adds_nothing_but_masks(text):
    assert all(part in text for part in mask(text).split("[redacted]"))
