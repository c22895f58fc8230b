"""Secrets told in a sentence: "my password is …", "here is the API key for staging: …"."""

import re
from collections.abc import Iterator

from cingulum.intake.redaction.scan import Scan, Span, compiled
from cingulum.intake.redaction.values import (
    Value,
    is_more_than_a_word,
    is_opaque,
    is_placeholder,
    is_scrambled,
    is_uuid,
    looks_random,
    read_value,
    trimmed,
)

_QUALIFIER = r"(?: (?:for|of|on|to|at|from|i|we|you)(?: [\w@.'/-]{1,40}+){1,5}?)??"
_VERB = r"(?:(?: is| was| will be|'s|’s| should be)(?: now| still| just| actually)?(?: set to| changed to)?:?| to|:| -)"
_UNUSUAL_WORD = r"(?=[a-z]{0,15}+[^\s.,;:)*/-]|[a-z-]{3,30}+\d)(?![a-z]{1,15}+[\s.,;:)*/])"
_LINK = rf"(?![a-z])(?:(?P<verb>{_QUALIFIER}{_VERB})\s{{1,4}}+| {_UNUSUAL_WORD})"
_NOUNS = (
    ("pass", rf"pass(?:word|phrase|code|wd){_LINK}", "password"),
    ("pw", rf"pw(?<![a-z]pw)d?{_LINK}", "password"),
    ("pin", rf"pin(?<![a-z]pin)(?: code| number)?{_LINK}", "pin"),
    ("key", rf"key(?<![a-z]key){_LINK}", "key"),
    ("token", rf"token{_LINK}", "token"),
    ("secret", rf"secret{_LINK}", "secret"),
    ("pass", r"pass(?:wort|e(?<=mot de passe))(?P<verb> ist| lautet| est| ?:):? ", "password"),
    ("ñ", r"contraseña(?P<verb> es|:) ", "password"),
    ("пароль", r"пароль(?P<verb>:| —)? ", "password"),
    ("密码", r"密码(?P<verb>是|为|[:：]) ?", "password"),
    ("パスワード", r"パスワード(?P<verb>は|[:：]) ?", "password"),
)
_RECOVERY_PHRASE = r"""(?:seed|recovery|mnemonic) phrase(?: is:?|:)\s+["']?((?:[a-z]{3,8} ){11,23}[a-z]{3,8})\b"""

_CREDENTIAL_KEY = r"(?i)(?:api|access|secret|private|licen[cs]e|encryption|signing|master|auth|wi-?fi)[ _-]\Z"
_ORDINARY_KEY = r"(?i)(?:public|primary|foreign|sort|cache|partition|idempotency|object|host|page|issue|routing) \Z"
_TECHNICAL_TERM = (
    r"(?i)(?:sha|md|aes|rsa|base|utf|argon|pbkdf|[hre]s|oauth|ed|x|v|ipv|s|ec|k|win|wpa)-?\d++(?:[a-z]{0,2}|[.-][\w.-]{1,10})\Z"
    r"|\d{1,4}[+-]?(?:[a-z]{1,2}|-?(?:bits?|bytes?|char\w*|digits?|days?|hours?))\Z|\d{1,3}(?:[.,-]\d+)*[%+]?\Z"
    r"|[a-z_]\w*(?:\.\w+)*\(|[a-z+]+://|[~.]?/|[\w./-]+\.(?:txt|env|json|ya?ml|toml|ini|conf|pem|key|md|py|[jt]s)\Z"
    r"|\d{4}-\d\d-\d\d|[*_#]|[a-z_]+="
)
_DESCRIPTION = (
    r"(?i)(?:\w+(?:ed|ing|ly|able|ible|ive|less|ful|ous|ent|ant|ary|al)|wrong|(?:in)?correct|right|(?:in)?valid|weak\w*"
    r"|strong\w*|(?:in)?secure|(?:un)?safe|empty|blank|long\w*|short\w*|good|fine|okay|simple|complex|easy|hard|lost"
    r"|gone|stolen|(?:un)?known|hidden|forgotten|(?:re|un)?set|there|here|this|that|what|same|unique|private|public"
    r"|random|plain\w*|clear\w*|stale|broken|shown|written|given|back|ready|enough|mine|yours|mandatory|elsewhere"
    r"|below|above|inside|terrible|awful|garbage|better|worse|taken|kept|down|done|read|used|text|\w+-\w+)\Z"
)


def find(scan: Scan) -> Iterator[Span]:
    text, lower = scan.text, scan.lower
    for trigger, pattern, kind in _NOUNS:
        if trigger not in lower:
            continue
        position = 0
        while match := compiled(pattern).search(lower, position):
            position = match.end()
            value = read_value(text, position)
            if value is None:
                continue
            position = max(position, value.end - len("passphrase"))
            value = trimmed(value, ".,;:?)")
            if len(value.text) >= 4 and _is_secret(scan, match, kind, value) and not is_placeholder(value.text):
                yield Span(value.start, value.end, kind)
    if " phrase" in lower:
        yield from (Span(*match.span(1), "recovery-phrase") for match in compiled(_RECOVERY_PHRASE).finditer(lower))


def _is_secret(scan: Scan, match: re.Match[str], kind: str, value: Value) -> bool:
    if kind == "pin":
        return value.text.isdigit() and len(value.text) <= 8 and " to" not in (match["verb"] or "")[-3:]
    before = scan.before(match.start(), 40)
    if kind == "password":
        return _is_password(scan, before, match["verb"] or "", value)
    word = value.text.rstrip("!")
    if word.isalpha() and len(word) < 16:
        return False
    if " " in word or not word.isascii() or _is_technical_term(word):
        return False
    if match["verb"] == ":" and not compiled(r"(?i)[a-z] \Z").search(before):
        return False  # a bare `key: value` is an assignment
    if kind == "key" and not compiled(_CREDENTIAL_KEY).search(before):
        if compiled(_ORDINARY_KEY).search(before) or is_uuid(word):
            return False
        return len(word) >= 16 and compiled(r"[\w+/=-]+\Z").match(word) is not None and looks_random(word)
    if not match["verb"]:
        return compiled(r"[\w+/=.-]+\Z").match(word) is not None and looks_random(word)
    return is_opaque(word) or (len(word) >= 6 and compiled(r"\d.*\d").search(word) is not None)


def _is_technical_term(word: str) -> bool:
    return compiled(_TECHNICAL_TERM).match(word) is not None and not is_scrambled(word)


def _is_password(scan: Scan, before: str, verb: str, value: Value) -> bool:
    word = value.text.rstrip("!")
    if _is_technical_term(word):
        return False
    is_stated = not verb.endswith((":", " to", " -")) or "is" in verb.split(":")[0].split()
    is_changed = verb.endswith(" to") and compiled(r"(?i)\b(?:chang|set|reset|updat)").search(before + verb)
    if value.quoted and verb and (is_stated or is_changed):
        return True
    if " " in word or verb == ":":
        return False  # `password: value` is an assignment
    if is_more_than_a_word(word):
        return bool(verb) or (len(word) >= 6 and not compiled(r"""[(\[{=]""").search(word))
    if value.quoted:
        return not verb and compiled(r"(?i)\b(?:with|and|using|use) (?:the )?\Z").search(before) is not None
    # A plain word is the password only if it ends the clause and does not describe one.
    ends_clause = compiled(r"""[.,;!]?(?:[\n\v"]|\\+"|\Z)|[.,;!] | (?:and|but|so|if|btw) """).match(
        scan.text, value.end
    )
    is_owned = compiled(r"(?i)\b(?:my|our|the|his|her|their)(?: [\w-]+){0,2} \Z|\A\Z").search(before)
    is_hypothetical = compiled(r"(?i)\b(?:if|when|whether|unless|ensure|sure|check)\b[^.]*\Z").search(before)
    is_word = compiled(r"[A-Za-z-]+\Z").match(word) and not compiled(_DESCRIPTION).match(word)
    return bool(verb and is_stated and ends_clause and is_owned and is_word and not is_hypothetical)
