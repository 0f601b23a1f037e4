"""Takes secrets out of text before anything stores, quotes or sends it.

The patterns are ARK's own. detect-secrets reports secrets but does not remove them, has had no
release since May 2024, and its `scan_line` needs about three minutes for 25 MB of logs. RE2 finds
where a secret may start, in linear time; Python's `re`, which can look ahead, reads it from there.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from classifiers.text.scanning import COLOUR_CODE, Scanner

MASK = "[redacted]"
_NOT_TEXT = re.compile(f"{COLOUR_CODE}|\x00+".encode())


def redact(text: str) -> str:
    """Masks secrets and drops colour codes and NULs. Every line keeps its number."""
    data = text.encode(errors="replace")
    # Colour codes go first, because one may stand in the middle of a token.
    if any(_HAS_NOT_TEXT.spans(data)):
        data = _replace(data, (match.span() for match in _NOT_TEXT.finditer(data)), b"")
    for rule in _RULES:
        data = _replace(data, rule.secrets(data), MASK.encode())
    return data.decode(errors="replace")


def _replace(data: bytes, spans: Iterable[tuple[int, int]], mask: bytes) -> bytes:
    # One growing buffer: `re.sub` would hold an object for every match of a large log.
    kept = bytearray()
    view = memoryview(data)
    done = 0
    for start, end in spans:
        kept += view[done:start]
        kept += mask + b"\n" * data.count(b"\n", start, end)
        done = end
    if not done:
        return data
    kept += view[done:]
    return bytes(kept)


@dataclass(frozen=True, slots=True)
class _Rule:
    lead: Scanner
    value: re.Pattern[bytes]  # reads on from the lead; its last group, if any, is the secret
    is_secret: Callable[[bytes, re.Match[bytes]], bool] = lambda lead, value: True
    within_lead: bool = False  # the lead is the whole find, and `value` picks from it

    def secrets(self, data: bytes) -> Iterator[tuple[int, int]]:
        done = 0
        for start, end in self.lead.spans(data):
            if start < done:
                continue
            where = (start, end) if self.within_lead else (end, len(data))
            value = self.value.match(data, *where)
            if value and self.is_secret(data[start:end], value):
                start, done = value.span(value.lastindex or 0)
                yield start, done


_PLACEHOLDER = re.compile(
    rb"""(?ix) \$\{.* | \$\(.* | (?-i:\$[A-Z_]+) | \{\{.* | \{\w*\}? | <.* | %\w+%? | [*x.\#_-]+
    | \W* | \[?(?:redacted|hidden|masked|filtered)\]? | null | nil | none | undefined | true | false
    | yes | no | str | string | bytes | int | bool | n/a | ok | (?:un|not.?)?set | empty | missing
    | (?:in)?valid | expired | revoked | required | (?:in)?correct | wrong | unknown | rejected
    | present | configured | provided | (?:en|dis)abled | failed | error | denied | refreshed
    | include | omit | same-origin | optional | stale | unauthorized | not | bearer | basic"""
)
_CODE = re.compile(
    rb"[*&]?[A-Za-z_][A-Za-z_]*(?:(?:\.|::|->)[A-Za-z_]+)+|[*&]?[A-Za-z_][\w.]*[(\[{].*"
)
_WORDS = re.compile(rb"[A-Za-z][a-z]+(?:[A-Z_-][a-z]+)*[.:!?]?|[A-Z_]+|[\x80-\xff]+")
_AFTER_A_FLAG = re.compile(
    rb"-.*|(?:flag|option|arg(?:ument)?|param(?:eter)?|switch|is|was|and|or|to|in|on|for|with|does"
    rb"|should|when|but|as|if|works|fails)s?[.:]?"
)
_NAME = re.compile(rb"[A-Za-z_ -]+")
_SECRET_NAMED = re.compile(rb"(?i)key|token|secret|user|name|host|type")
_PROSE_FOLLOWS = re.compile(rb" [A-Za-z]+\b(?![=:_])")
_PASSWORD_KEY = re.compile(rb"(?i)pass|pwd|\xe5\xaf\x86\xe7\xa0\x81")
# These name a position or an owner, and diagnosis needs to see whether they change.
_PUBLIC_KEY = re.compile(
    rb"(?i)(?:fenc|lock|lease|page|next|continuation|cancel|resume|sync|idempoten|unexpected|[be]os)"
)
_LONGEST_NAME = 80


def _is_assigned_secret(lead: bytes, match: re.Match[bytes]) -> bool:
    value = match[match.lastindex or 0]
    if len(value) > _LONGEST_NAME:
        return True
    if _PLACEHOLDER.fullmatch(value.rstrip(b".")) or _PUBLIC_KEY.match(lead):
        return False
    is_flag = lead.lstrip().startswith(b"-") and lead.rstrip()[-1:].isalpha()
    if is_flag and _AFTER_A_FLAG.fullmatch(value):
        return False
    quoted = match.lastgroup != "bare"
    literal = quoted or is_flag or (lead.endswith(b"=") and not lead.endswith(b" ="))
    if not literal and _CODE.fullmatch(value):
        return False
    in_prose = (
        not literal and _WORDS.fullmatch(value) and _PROSE_FOLLOWS.match(match.string, match.end())
    )
    if in_prose or (value.startswith((b"/", b"~/", b"./")) and not re.search(rb"[+=]", value)):
        return False
    if _PASSWORD_KEY.search(lead):
        return True
    if b" " in value.strip():
        return b"secret" in lead.lower() or value.lower().startswith((b"bearer ", b"basic "))
    if lead[:5].lower() in (b"token", b"crede") or lead[:4].lower() == b"auth":
        return len(value) >= (16 if value.isdigit() or _WORDS.fullmatch(value) else 6)
    return len(value) >= 4 and not value.startswith(b"http")


def _is_paired_secret(lead: bytes, match: re.Match[bytes]) -> bool:
    """In a list of names, one name follows another."""
    if lead.rstrip().endswith(b","):
        ends_the_pair = match.string[match.end() : match.end() + 4].lstrip(b"\\\"'")[:1] in b")]}"
        value = match[match.lastindex or 0]
        if match.lastgroup == "bare" or (_NAME.fullmatch(value) and not ends_the_pair):
            return False
        if _NAME.fullmatch(value) and _SECRET_NAMED.search(value):
            return False
    return _is_assigned_secret(lead, match)


def _is_credential(lead: bytes, match: re.Match[bytes]) -> bool:
    value = match[match.lastindex or 0]
    return not (_PLACEHOLDER.fullmatch(value) or (len(value) < 20 and _WORDS.fullmatch(value)))


def _is_filled_in(lead: bytes, match: re.Match[bytes]) -> bool:
    return not _PLACEHOLDER.fullmatch(match[match.lastindex or 0])


_HAS_NOT_TEXT = Scanner(r"[\x00\x1b]|(?:(?i:001b|x1b|033|\^\[|\\e)|␛|�)\[")

_KEY_BLOCK = re.compile(
    rb"""(?x)
    (?: (?:\s|\\+[rn]|["',+>])*+ (?:Proc-Type|DEK-Info|Version|Comment):[^\n\\]{0,100}+ ){0,8}+
    (?:\s|\\+[rn]|["',>])*+
    ( (?: (?:(?!-----).){1,8000}+ (?=-----END)
        | (?:[A-Za-z0-9+/=]|\\/){16,}+ (?: (?:\s|\\+[rn]|["',>])++ (?:[A-Za-z0-9+/=]|\\/){16,}+ )*+
          (?: (?:\r?\n|\\+[rn])[ \t]*+ [A-Za-z0-9+/]++=*+ (?=[\r\n"\\]|\Z) )?+
        | (?: \s*+ (?:[^\s]{1,60}+[ \t]++){1,8}+ [A-Za-z0-9+/=]{40,}+ )++  # cut short, in a log
    ) )""",
    re.DOTALL,
)
_VALUE = re.compile(
    rb"""(?x) (?: \[ | [bur]{1,2}(?=\\*["']) | << | [A-Z]\w{1,20}\((?=["']) | @ (?=") )?
              (?: \\+" ((?:[^"\\\r\n]|\\++(?!"))++) | " ((?:[^"\\\r\n]|\\.)++)
                | ' ([^'\r\n]++) | ` ([^`\r\n]++) | %2[27] ((?:[^%\s]|%(?!2[27]))++) )
    | (?<==) \{ (?!\w*\}|[{"'\s]) ([^}\r\n]++)
    | [|>][+-]?\r?\n[ \t]++ (\S++)
    | (?P<bare> (?![=:\[{]) (?: [^\s"'`,;&\\)}\]<\xef\xe3] | \\(?![nrt"\\])
                             | [,;&)}\]<](?![\w.-]{1,40}=|[\s"',;)}\]/\\]|\Z) )++ )"""
)
_SECRET_NAME = (
    r"pass(?:word|wd|phrase|code)|pwd|[_.-]pass|requirepass|secret(?:[_-]?key)?(?:[_-]?base)?"
    r"|(?:api|access|private|signing|encryption|master|license|account|app|auth|admin|client"
    r"|subscription|service|shared|preshared|aes)[_ -]?key(?:-data)?"
    r"|(?:fenc(?:e|ing)|lock|lease|page|next|continuation|cancel(?:lation)?|resume|sync"
    r"|idempotency|unexpected|[be]os)[_ -]?token|[a-z_-]?token|credentials?|\bauth|_auth"
    r"|密码|密钥|秘钥|令牌"
)
_STAGE = r"prod\w*|dev\w*|stag\w*|test|qa|live|old|new|admin|root|db|b64|base64|v?\d+"
_TOKENS = (
    r"gh[pousr]_[A-Za-z0-9]{20,}|github_pat_\w{20,}|gl(?:pat|rt|dt|ptt)-[\w-]{20,}",
    r"sk-(?:ant|proj|svcacct|admin|or)-[\w-]{16,}",
    r"(?:AKIA|ASIA|ABIA|ACCA)[A-Z0-9]{16}\b|\bLTAI[A-Za-z0-9]{12,}",
    r"AIza[\w-]{30,}|ya29\.[\w.-]{20,}|GOCSPX-[\w-]{20,}|\b1//0[\w-]{30,}",
    r"xox[abeoprs][.-][A-Za-z0-9.-]{10,}|xapp-\d-[A-Za-z0-9-]{10,}",
    r"[sr]k_(?:live|test)_[A-Za-z0-9]{10,}|whsec_[A-Za-z0-9+/=]{16,}",
    r"(?:npm|hf|gsk|r8|dop_v1|shpat|lin_api|ntn)_[A-Za-z0-9]{30,}|pypi-AgE[\w-]{30,}",
    r"(?:xai|pplx)-[A-Za-z0-9]{40,}|(?:dckr_pat_|hvs\.|tskey-|nvapi-)[\w-]{20,}",
    r"SG\.[\w-]{16,}\.[\w-]{16,}|AGE-SECRET-KEY-1[A-Z0-9]{40,}",
    r"\d{6,12}(?::|%3[Aa])AA[\w-]{25,}|bot\d{6,12}:[\w-]{30,}|\d{8,10}:[\w-]{35}\b",  # Telegram
    r"[MNO][\w-]{22,27}\.[\w-]{6}\.[\w-]{27,}",  # Discord
    r"eyJ[\w-]{8,}\.[\w-]{8,}(?:\.[\w-]*)*",  # JSON Web Token
)
_WEBHOOKS = (
    r"hooks\.slack\.com/(?:services|workflows|triggers)/|discord(?:app)?\.com/api/(?:v\d+/)?webhooks/"
    r"|\.office\.com/webhook(?:b2)?/|/open-apis/bot/(?:v2/)?hook/|hooks\.zapier\.com/hooks/catch/"
)

_ESCAPE = rb"(?:\\(?:[nrt]|u00[0-7][\da-f])?|%3D|%20)?"  # belongs to the text around a secret
_NO_ADDRESS = re.compile(
    rb"^git@|@v?\d+(?:\.\d|x\.)|\.(?:service|socket|slice|timer|png|jpe?g|svg|js|ts|json|go|java)$"
)

_RULES = (
    _Rule(Scanner(r"-----BEGIN [A-Z0-9 ]*PRIVATE KEY(?: BLOCK)?-----"), _KEY_BLOCK),
    _Rule(
        Scanner(r"""(?i)authorization\\*["']?[ \t]*(?:=>|[:=,])[ \t]*\[?\\*["']?"""),
        re.compile(
            rb"(?i)(?:digest|oauth|aws4-hmac-sha256) (\w++=[^\r\n']++)"
            rb"""|(?:(?:bearer|basic|token|bot|negotiate|ntlm|apikey|key) ++)?+([\w.~+/=:|%-]++)"""
        ),
        _is_credential,
    ),
    _Rule(Scanner(r"\b[Bb]earer +"), re.compile(rb"(?=[\w.~+/-]{0,40}\d)[\w.~+/=|-]{12,}+")),
    _Rule(
        Scanner(r"""(?i)(?:cookie\\*["']?[ \t]*(?:=>|[:=])|--cookie )[ \t]*\[?\\*["']?"""),
        re.compile(rb"""[\w.%-]{1,80}+=(?:[^\r\n"'\\]|(?<==)"[^"\s]*+")++"""),
    ),
    _Rule(
        Scanner(r"""://[^\s:/@"'\[]*:"""),
        # Digits and a slash are a port and a path.
        re.compile(rb"""(?!\d+/)((?:[^\s@"']{1,200}+@(?=[^\s/@"',]*+@))*+[^\s@"']{1,2000}+)@"""),
        _is_filled_in,
    ),
    _Rule(Scanner(r"://[\w-]{20,}@"), re.compile(rb"://(.+)@"), within_lead=True),
    _Rule(Scanner(_WEBHOOKS), re.compile(rb"[\w/@-]{12,}+")),
    _Rule(
        Scanner(r"(?i)(?:[?&]|&amp;|\\u0026)(?:[\w-]*(?:signature|credential)|sig|jwt|key|code)="),
        re.compile(rb"[\w%.~+/=-]{12,}+"),
    ),
    _Rule(
        Scanner(
            rf"""(?i)(?:{_SECRET_NAME})\\*["']?(?:\]|>>)?[ \t]*(?:=>|:=|[:=]|：)[ \t]*|\bpass="""
            rf"""|(?:password|passwd|secret|api_?key)(?:_(?:{_STAGE}))+["']?[ \t]*[:=][ \t]*"""
            r"|<(?:password|secret|token|apikey)>"
            r"|(?:^|\s)--?(?:[a-z]+-)*(?:password|passphrase|pass|secret|token|api-?key"
            r"|(?:access|secret)-key|requirepass) +"
        ),
        _VALUE,
        _is_assigned_secret,
    ),
    # A name and its value as two items: a pair, an argument list, a record, an XML element.
    _Rule(
        Scanner(
            rf"""(?i)(?:{_SECRET_NAME}|authorization)\\*["'][ \t]*"""
            r"""(?:,?[ \t]*\\*["']?value\\*["']?[ \t]*[:=][ \t]*|,[ \t]*)"""
            rf"""|name: [\w.-]*(?:{_SECRET_NAME})\r?\n[ \t]*value: """
            rf"""|(?:{_SECRET_NAME})</name>\s*<value>"""
        ),
        _VALUE,
        _is_paired_secret,
    ),
    _Rule(
        Scanner(r"(?i)(?:identified(?:[ +]with[ +]\w+)?[ +]by|password)(?:[ +]|%20|\()"),
        re.compile(rb"""\\*'([^'\r\n]++)(?=')|%27((?:[^%\s]|%(?!27))++)"""),
        _is_filled_in,
    ),
    _Rule(
        Scanner(rf"(?i)\|[ \t`*]*[\w .-]{{0,30}}(?:{_SECRET_NAME})[ \t`*]*\|[ \t`]*"),
        re.compile(rb"(?=[A-Za-z]*+[^\sA-Za-z|`])[^\s|`]++(?=[ \t`]*+(?:\||[\r\n]|\Z))"),
        _is_assigned_secret,
    ),
    _Rule(
        Scanner(r"""(?i)(?:secrets|passwords)\\*["']?[ \t]*(?:=>|[:=])[ \t]*\{"""),
        re.compile(rb"[^{}\r\n]*?[:=][^{}\r\n]++"),
    ),
    _Rule(
        Scanner(
            r"""\s(?:-u|--user) ["']?[A-Za-z][\w.@-]*:"""
            r"|\bsshpass -p ?|\bredis-cli (?:\S+ ){0,4}-a "
            r"|\bmysql(?:dump|admin)? (?:-[a-oq-zP] ?[\w.-]+ )*-p|\bdocker login (?:\S+ ){0,3}-p "
        ),
        re.compile(rb"""["']?([^\s"']++)"""),
        _is_filled_in,
    ),
    _Rule(
        Scanner(r"""(?i)\b(?:password|passphrase|secret|api[ _-]?key) (?:is|was) ["'`]?"""),
        re.compile(rb"(?=[^\s\d]{0,40}\d)(?=[^\sA-Za-z]{0,40}[A-Za-z])[\w!@#$%^&*+/=-]{6,}+"),
    ),
    _Rule(
        Scanner(
            r"""(?i:(?:token|secret|(?:api|access)[ _-]?key)(?: is| was| provided:)? )["'`]?"""
            r"""|_KEY=["']?"""
        ),
        re.compile(rb"(?=[A-Za-z_+/-]{0,40}\d)(?![\da-f]{8}-|/)[\w+/=-]{20,}+"),
    ),
    _Rule(
        Scanner(rf"(?:{'|'.join(_TOKENS)})|(?:\b|\\[nrt]|%3D|%20)sk-[\w-]*[A-Za-z0-9]{{20}}[\w-]*"),
        re.compile(_ESCAPE + rb"(.+)"),
        within_lead=True,
    ),
    _Rule(
        Scanner(r"\\?[\w.+-]+(?:@|%40)(?:[A-Za-z0-9-]+\.)+[A-Za-z]{2,}\b"),
        re.compile(_ESCAPE + rb"(.+)"),
        lambda lead, value: not _NO_ADDRESS.search(lead[-80:]),
        within_lead=True,
    ),
)
