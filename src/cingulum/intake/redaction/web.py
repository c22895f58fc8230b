"""Credentials in URLs and HTTP headers."""

from collections.abc import Iterator

from cingulum.intake.redaction.scan import Scan, Span, compiled
from cingulum.intake.redaction.values import is_more_than_a_word, is_placeholder, looks_random

# The password runs to the last @ before the host, as people forget to escape the ones inside it.
_URL_PASSWORD = (
    r"""://[^\s:/"'\\\[]{0,128}+:(?!\d{1,5}[/?#,])"""
    r"""((?:[^\s@"\\]{1,256}+)(?:@(?:[^\s@/?,"'\\]{0,64}+|[^\s@.:,"'\\]{0,64}(?<!/))(?=@)){0,8}+)@[\w\[${<]"""
)
_TOKEN = r"([\w.~+/=:|-]{4,}+)"
_QUOTE = r"""(?:\\{0,15}+["'`])?"""
_SCHEME = r"(?:bearer|basic|token|bot|api-?key|key|negotiate|ntlm|oauth|ssws)"

# A word that must be in the text, a pattern whose group is the secret, its kind, and whether it must look random.
_RULES = (
    ("@", _URL_PASSWORD, "password", False),
    ("@", r"://(?<!ssh://)([\w-]{20,256}+)(?::x-oauth-basic|:)?@", "token", True),
    ("@tcp(", r":([^\s:\"'\\]{1,64})@tcp\(", "password", False),
    ("hooks.slack", r"hooks\.slack\.com/(?:services|workflows|triggers)/([\w/]{20,}+)", "slack-webhook", False),
    ("/webhook", r"discord(?:app)?\.com/api/(?:v\d+/)?webhooks/\d+/([\w-]{20,}+)", "discord-webhook", False),
    ("/webhook", r"office\.com/webhook(?:b2)?/([\w@/-]{40,}+)", "teams-webhook", False),
    ("sig", r"sig(?<=[?&;-]sig)(?:nature)?=([\w%+/=-]{16,}+)", "signature", True),
    ("code=", r"code=(?<=[?&]code=)([\w%./=-]{20,}+)", "token", True),
    ("id=", r"sess(?:ion)?_?id=([\w%.-]{16,}+)(?=[;&])", "cookie", True),
    ("bearer ", rf"bearer {_TOKEN}", "token", True),
)
_AUTHORIZATION = rf"authorization{_QUOTE}\]? ?[:=,] ?{_QUOTE}({_SCHEME} +)?{_TOKEN}(?![(\[])"
_COOKIE_HEADER = rf"""cookie{_QUOTE}: ?{_QUOTE}((?:[\w.-]{{1,80}}+=[^\s;"'\\]*+(?:; ?)?)++)"""
_COOKIE = r"(?<![\w.-])([\w.-]++)=([^\s;]++)"
_COOKIE_ATTRIBUTES = frozenset({"path", "domain", "expires", "max-age", "samesite", "priority", "version", "comment"})


def find(scan: Scan) -> Iterator[Span]:
    text, lower = scan.text, scan.lower
    for trigger, pattern, kind, must_be_random in _RULES:
        if trigger in lower:
            for match in compiled(pattern).finditer(lower):
                value = text[match.start(1) : match.end(1)].rstrip(".")
                if not is_placeholder(value) and (not must_be_random or looks_random(value)):
                    yield Span(match.start(1), match.start(1) + len(value), kind)
    if "authorization" in lower:
        yield from _authorizations(scan)
    if "cookie" in lower:
        yield from _cookies(scan)


def _authorizations(scan: Scan) -> Iterator[Span]:
    for match in compiled(_AUTHORIZATION).finditer(scan.lower):
        value = scan.text[match.start(2) : match.end(2)].rstrip(".")
        is_secret = is_more_than_a_word(value) or len(value) >= 20 if match[1] else looks_random(value)
        if is_secret and not is_placeholder(value):
            yield Span(match.start(2), match.start(2) + len(value), "token")


def _cookies(scan: Scan) -> Iterator[Span]:
    """Preferences such as `theme=dark` stay."""
    for header in compiled(_COOKIE_HEADER).finditer(scan.lower):
        for cookie in compiled(_COOKIE).finditer(scan.text, *header.span(1)):
            name, value = cookie.groups()
            is_opaque = len(value) >= 16 or (len(value) >= 6 and is_more_than_a_word(value))
            if is_opaque and name.lower() not in _COOKIE_ATTRIBUTES and not is_placeholder(value):
                yield Span(*cookie.span(2), "cookie")
