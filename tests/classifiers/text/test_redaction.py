import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from classifiers.text.document import read
from classifiers.text.redaction import redact
from classifiers.values import Log, Report

# Put together here, so that no secret scanner takes this file for a leak.
BODY = "Zq7Lm2Xv9Rt4Bn6Kc1Wd8Hy3Fp5Gs0JaEuTi"
TOKENS = [
    *(prefix + BODY for prefix in ("ghp_", "ghs_", "github_pat_11AB_", "glpat-", "npm_", "hf_")),
    *(prefix + BODY for prefix in ("sk-", "sk-proj-", "sk-ant-api03-", "sk_live_", "whsec_")),
    *(prefix + BODY for prefix in ("AIza", "ya29.", "xoxb-1234-5678-", "7012345678:AA")),
    "AKIA" + BODY[:16].upper(),
    f"M{BODY[:23]}.{BODY[:6]}.{BODY}",
    f"eyJ{BODY}.eyJ{BODY}.{BODY}",
]
KEY_LINES = [BODY + BODY[::-1][:28], BODY[::-1] + BODY[:28], "Zq7L=="]
BEGIN, END = (f"-----{word} RSA PRIVATE KEY-----" for word in ("BEGIN", "END"))

# What is pasted, with the secret between « and ».
IN_CONTEXT = [
    "Authorization: Bearer «abc123def456»",
    "authorization: Basic «dXNlcjpwYXNz»",
    "curl -H 'Authorization: token «0123abcd4567»' https://example.com",
    '{"Authorization":["Bearer «opaque-1234»"],"Accept":["*/*"]}',
    "sent with Bearer «a1b2c3d4e5f6g7h8» and failed",
    "Cookie: «sid=abc; theme=dark»",
    '"set-cookie": "«auth=xyz; Path=/»"',
    "postgres://app:«p@ss:w0rd»@db:5432/main",
    "redis://:«hunter2»@cache.example.com",
    f"https://«{BODY}»@git.example.com/repo",
    f"https://api.telegram.org/«bot7012345678:AA{BODY}»/getUpdates",
    "https://b.example.com/o?X-Amz-Signature=«0a1b2c3d4e5f6a7b»&X-Amz-Expires=300",
    "https://a.example.com/c?sv=2024&sig=«Ab%2Bcd1234efgh%3D»",
    "https://example.com/cb?access_token=«a1b2c3d4»&state=ok",
    "https://hooks.slack.com/services/«T000/B000/XyZ123abc456»",
    "https://discord.com/api/webhooks/«123456/abcDEF_ghi-123»",
    "DB_PASSWORD=«hunter2»",
    "export API_KEY='«plainletters»'",
    "PGPASSWORD=«s3;cr&t» psql",
    "Server=db;Password=«abc!123»;Database=main",
    "password: «correcthorse»",
    "  client_secret: «9f8e7d6c»  # rotate",
    "secret: |\n  «c2VjcmV0»",
    'password = "«two words»"',
    '{"apiKey": "«abc\\"def»", "retries": 3}',
    '{"log":"{\\"password\\":\\"«hunter2»\\"}"}',
    "{'refresh_token': '«r-12345»'}",
    "x-api-key: «0b7e44c1-93aa-4f0e-8d21-6c5b7a9e1f30»",
    "aws_secret_access_key = «wJal/rXU+tnFEMI7MDENGbPxRfiCY»",
    "//registry.example.com/:_authToken=«0a1b-2c3d»",
    f"MAPS_KEY=«{BODY}»",
    "app --token «a1b2c3d4» --verbose",
    "app --password=«hunter» --verbose",
    "app --password «hunter» run",
    "curl -u admin:«hunter2» https://example.com",
    "mysql -u root -p«hunter2» main",
    "<password>«hunter2»</password>",
    "my password is «hunter2!» and it fails",
    "Bind(user='svc', password=b'«hunter2»')",
    "password=SecretStr('«hunter2»')",
    "amqp://app:«hun/ter2»@mq.example.com/vhost",
    "DB_PASSWORD_PROD=«hunter2»",
    "[('Authorization', '«hunter2»')]",
    "[(b'x-api-key', b'«hunter2»')]",
    "['regctl', '--password', '«hunter2»', 'push']",
    '{ name = "SMTP_PASSWORD", value = "«hunter2»" }',
    '{"name":"API_KEY","value":"«hunter2»"}',
    "- name: DB_PASSWORD\n  value: «hunter2»",
    '<add key="ApiKey" value="«hunter2»"/>',
    "ALTER USER 'shop' IDENTIFIED BY '«hunter2»'",
    "q=CREATE+USER+ro+WITH+PASSWORD+%27«hunter2»%27",
    "UID=gis;PWD={«hunter;2»};",
    '#{<<"password">> => <<"«hunter2»">>}',
    '{"secrets":{«"warehouse":"hunter2"»}}',
    "| DB password | «hunter2» |",
    "密码：«abc123»，然后重启",
    "write to «jo.doe+ark@mail.example.org».",
    '"text":"Hello\\n«jo@example.org»"',
]
HARMLESS = [
    "the token is no longer valid",
    "token: expired",
    "Invalid token: signature has expired",
    "password: the server asks for it twice",
    "Authorization: failed for this user",
    "Bearer authentication is not supported",
    "session_id=0b7e44c1-93aa-4f0e-8d21-6c5b7a9e1f30 pid=4312",
    "commit 3f786850e387550fdab836ed7e6dc881de23001b",
    "idempotency_key=9b1de4a7c2 fencing token=33 lock_token=ab12cd34ef",
    "max_tokens=4096 input tokens: 1200 token=5",
    "token: ${{ secrets.GITHUB_TOKEN }}",
    "password=$DB_PASSWORD api_key=<your key> secret=****",
    'token = os.environ["TOKEN"]',
    "password = config.password",
    "tok, err := lexer.Next(); token := scanner.Scan()",
    "unexpected token: '}'",
    "--- PASS: TestLogin (0.01s)",
    "PWD=/home/app",
    "use the --token flag, or --password option",
    "git@github.com:acme/app.git react@18.2.0 icon@2x.png user@1000.service",
    "http://localhost:8080/a@b task-1234567890abcdefghijklmn",
    "required: ['password', 'username', 'host']",
    "| token | description |",
    "PASSWORD_FILE=secrets.txt password_min_length=12",
    "会话已失效，令牌：已过期",
]


@pytest.mark.parametrize("token", TOKENS)
@pytest.mark.parametrize("around", ["{}", "got {} back", '"a\\n{}"', "https://example.com/{}?x"])
def test_known_tokens_are_masked_wherever_they_stand(token, around):
    assert redact(around.format(token)) == around.format("[redacted]")


@pytest.mark.parametrize("marked", IN_CONTEXT)
def test_only_the_secret_is_masked(marked):
    before, rest = marked.split("«")
    secret, after = rest.split("»")
    assert redact(before + secret + after) == f"{before}[redacted]{after}"


@pytest.mark.parametrize("text", HARMLESS)
def test_ordinary_text_is_left_alone(text):
    assert redact(text) == text


@pytest.mark.parametrize("code", ["\x1b[1;31m", "\\u001b[0m", "#033[0m", "\x00"])
def test_a_token_split_by_a_colour_code_is_masked(code):
    assert redact(f"key {code}ghp_{BODY[:9]}{code}{BODY[9:]}{code} used") == "key [redacted] used"


@pytest.mark.parametrize(
    "block",
    [
        "\n".join([BEGIN, *KEY_LINES, END]),
        "\r\n".join([BEGIN, "Proc-Type: 4,ENCRYPTED", "", *KEY_LINES, END]),
        "\n".join([BEGIN, *KEY_LINES[:2]]),
        "\n".join([BEGIN, KEY_LINES[0], KEY_LINES[1][:9]]),
        "\n".join(f"app-1 | {line}" for line in (BEGIN, *KEY_LINES, END)),
        "\n".join(f"2026-01-01T00:00:00Z {line}" for line in (BEGIN, *KEY_LINES[:2])),
        " ".join([BEGIN, *KEY_LINES, END]),
        json.dumps({"pem": "\n".join([BEGIN, *KEY_LINES, END])}),
        json.dumps({"private_key": "\n".join([BEGIN, *KEY_LINES[:2]])}),
    ],
)
def test_a_private_key_goes_and_the_lines_after_it_keep_their_numbers(block):
    text = f"before\n{block}\nthe lock is still held"
    lines = redact(text).split("\n")
    assert not any(part[:6] in "".join(lines) for part in KEY_LINES)
    assert (len(lines), lines[-1]) == (text.count("\n") + 1, "the lock is still held")


def test_every_part_of_a_report_is_redacted():
    secret, mask = "a password=hunter2", "a password=[redacted]"
    report = Report(secret, secret, (secret,), (Log(secret, secret),))
    assert "hunter2" not in repr(document := read(report))
    assert (document.title, document.body, *document.comments) == (mask, mask, mask)
    assert document.logs == (Log(mask, mask),)


PIECES = st.sampled_from(
    [*TOKENS, *HARMLESS, BEGIN, END, "\x1b[0m", "\x00", "\ud800"]
    + [text.replace("«", "").replace("»", "") for text in IN_CONTEXT]
)
TEXTS = st.lists(st.tuples(PIECES | st.text(max_size=8), st.sampled_from([" ", "\n", "\r\n"]))).map(
    lambda pairs: "".join(piece + gap for piece, gap in pairs)
)


@given(TEXTS)
def test_redacting_is_idempotent_keeps_lines_and_gives_storable_text(text):
    redacted = redact(text)
    assert redact(redacted) == redacted
    assert redacted.count("\n") == text.count("\n")
    assert b"\x00" not in redacted.encode()
