"""Values given to a secret's name in a shell, a configuration file, code, a flag, a header or a query string."""

import re
from collections.abc import Iterator

from cingulum.intake.redaction.names import SecretName, Suspicion, judge_name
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

_LINK = r"""(?x:
    (?:\\{0,15}+["']\]?|\*\*|`)?[ \t]{0,40}+
    (?: :[ ]?(?:&?str|string|secretstr|final|optional\[str\]|str[ ]\|[ ]none)[ ]?=(?!=) | [:?]= | => | ===? | != | =
      | :(?!:)(?:\*\*(?=[ ]))?(?:[ ][|>]-?(?=[\n\v])\s{1,80}+)? | ： )[ \t]{0,40}+
  | \\{0,15}+["'](?: ,[ ]?(?:default=)?(?=\\{0,15}+["']) | [ ]value= | ,\s{0,40}+\\{0,15}+"value\\{0,15}+":[ ]? )
  | [\n\v][ ]{1,40}+value:[ ]
  | >(?=[^<\s]{1,200}+</)
  | [ ](?=[a-z_\\-]{0,64}+[\d"'])
)"""
_FLAG_LINK = r"[ ]{1,8}+(?![-<])"
# One search for each stem is several times faster than a single search for all of them.
_STEMS = ("pass", "pw", "secret", "token", "key", "auth", "cred", "psk", "pin", "_pat", "jwt", "senha", "contrasena")
_SEARCHES = tuple((stem, rf"{stem}(?P<rest>[\w-]{{0,24}}+){_LINK}") for stem in _STEMS)
_SEARCHES_WITH_FLAGS = tuple((stem, rf"{stem}(?P<rest>[\w-]{{0,24}}+)(?:{_LINK}|{_FLAG_LINK})") for stem in _STEMS)
_NAME_CHARACTERS = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.-"
_CONTEXT = 80
# A long bare word is judged by its start, or each name inside it would have all the rest read again.
_LONGEST_JUDGED = 256

_PATH = r"(?:~|\.{1,2})/|/[a-z_.-]+(?:/|\Z)|[A-Z]:\\|[a-z+]+://|arn:|[\w./-]+\.(?:pem|key|json|txt|crt|p12|ya?ml|js)\Z"
_EXPRESSION = (
    r"[(\[{]|[&*!@:$-]{0,2}[A-Za-z_]\w*+(?:(?:\??\.|::|->)[A-Za-z_]\w*+)*+(?:[(\[]|<\w|!\()"
    r"|[&*!$]?[A-Za-z_]++(?:\d{1,2}+[a-z_]*+)?(?:(?:\??\.|::|->)[A-Za-z_]\w*+)++!?(?:\Z|[,;)|?+])|[&*:!][A-Za-z_]+\Z"
)
_VARIABLE = (
    r"(?i)[a-z_]*(?:pass|pw|secret|token|key|cred|hash|auth)[a-z_]*\d?\Z|(?:u?int|bytes|[uif]|sha|base|md|utf)\d+\Z"
    r"|[a-z]+\d{0,3}(?:_[a-z]+\d?)+\Z|[a-z]{1,3}\d\Z|\w+(?:Private|Public)Key\Z"
)
_NOT_A_PASSWORD = (
    r"(?i)(?:str|text|bytes|bool|boolean|int|integer|number|any|object|unknown|varchar|char|secretstr|await|new|lambda"
    r"|value|input|data|hidden|empty|blank|unset|same|missing|invalid|incorrect|wrong|default|[a-z]+ed)\Z"
)
_MESSAGE = (
    r"(?i)\b(?:password|passphrase|secret|token|required|must|invalid|enter|please|should|cannot|characters|the)\b"
)
_SHORTEST_SECRET = 4
_SHORTEST_GENERIC_SECRET = 8
_SHORTEST_UNNAMED_KEY = 20


def find(scan: Scan) -> Iterator[Span]:
    lower = scan.lower
    for stem, pattern in _SEARCHES_WITH_FLAGS if scan.has_flags else _SEARCHES:
        if stem not in lower:
            continue
        search, position = compiled(pattern).search, 0
        while match := search(lower, position):
            position = match.end()
            if (name := _name(scan, match)) and (value := read_value(scan.text, position, _LONGEST_JUDGED)):
                span = _judge(scan, match, *name, value)
                if span:
                    if span.end - position >= _LONGEST_JUDGED and (whole := read_value(scan.text, position)):
                        span = span._replace(end=max(span.end, whole.end))
                    yield span
                    position = span.end


def _name(scan: Scan, match: re.Match[str]) -> tuple[str, str, SecretName] | None:
    """The whole name around a stem, the text before it, and what the name suggests."""
    window = scan.before(match.end("rest"), _CONTEXT)
    before = window.rstrip(_NAME_CHARACTERS)
    name = window[len(before) :]
    if scan.text[match.end("rest") : match.end()].isspace() and not _takes_an_argument(name, before):
        return None
    judged = judge_name(name)
    return (name, before, judged) if judged else None


def _takes_an_argument(name: str, before: str) -> bool:
    return name.startswith("-") or before.endswith(("ENV ", "setenv ", "setx ", " set ", "-x ", "-gx ", "#define "))


def _judge(scan: Scan, match: re.Match[str], name: str, before: str, judged: SecretName, value: Value) -> Span | None:
    link = scan.text[match.end("rest") : match.end()]
    if "," in link and "value" not in link and not _is_setter(before):
        return None
    in_query = link == "=" and before.endswith(("?", "&", "&amp;"))
    in_connection_string = link == "=" and before.endswith(";")
    if not value.quoted and (in_query or in_connection_string or link == ">"):
        field = compiled(r"[^&#<]*" if in_query else r"[^;<]*").findall(value.text)[0]
        value = Value(value.start, value.start + len(field), field, quoted=False)
    if is_placeholder(value.text):
        return None
    whole, value = value, trimmed(value, ",;.)]}")
    if len(value.text) < _SHORTEST_SECRET or is_placeholder(value.text) or compiled(_PATH).match(value.text):
        return None

    in_shell = link == "=" and name.isupper() and not whole.text.endswith((",", ")"))
    if judged.suspicion is Suspicion.SLIGHT and (in_shell or in_query):
        judged = judged._replace(suspicion=Suspicion.LIKELY)
    if not value.quoted:
        certain = in_shell or in_query or in_connection_string or link == ">" or _is_flag(name, link)
        if _is_code(value.text):
            return None
        if link.isspace() and value.text.isalpha() and _reads_as_a_sentence(value.text):
            return None
        if not certain and not _is_literal(value.text) and not _is_setting(scan, before, link, judged, whole):
            return None
    return Span(value.start, value.end, judged.kind) if _fits(judged, name, value.text, in_shell) else None


def _is_flag(name: str, link: str) -> bool:
    return name.startswith("-") and (link == "=" or link.isspace())


def _is_setter(before: str) -> bool:
    """Whether `"name", "value"` are the arguments of a call that pairs them, or of a command, and not a list."""
    pattern = r"""(?i)(?:(?:set|put|add|define|env|environ\.get|header)\w{0,12}\(\s*)\\*["']\Z"""
    return compiled(pattern).search(before) is not None


def _reads_as_a_sentence(word: str) -> bool:
    pattern = (
        r"(?:flag|option|argument|parameter|switch|with|when|from|that"
        r"|which|instead|will|does|takes|requires|must|should|[A-Z]+)\Z"
    )
    return compiled(pattern).match(word) is not None


def _is_code(value: str) -> bool:
    return compiled(_EXPRESSION).match(value) is not None and not is_scrambled(value)


def _is_literal(value: str) -> bool:
    """Whether a bare value can be told from a variable's name by its look alone."""
    if len(value) >= _SHORTEST_GENERIC_SECRET and is_scrambled(value):
        return True
    if compiled(r"[A-Za-z_]\w*[,;)=+%*]").match(value) and not compiled(r"\d").search(value):
        return False
    if compiled(r"[A-Za-z]+(?:-[A-Za-z]+){2,}\Z").match(value):
        return True
    return is_more_than_a_word(value) and not compiled(_VARIABLE).match(value)


def _is_setting(scan: Scan, before: str, link: str, judged: SecretName, value: Value) -> bool:
    """Whether a plain word is the password in a line of YAML or INI, where a variable would be in code."""
    if judged.suspicion < Suspicion.CREDENTIAL or compiled(_NOT_A_PASSWORD).match(value.text):
        return False
    if not compiled(r"[A-Za-z][a-z]+(?:-[a-z]+)*\Z").match(value.text):
        return False
    if not compiled(r"""[ \t]*(?:[\r\n\v#]|\\*"[,}]|\Z)""").match(scan.text, value.end):
        return False
    if compiled(r"(?i)(?:key|token|pw|passwd|creds|credentials|auth|hash|pin)\Z").match(value.text):
        return False
    indented = before.endswith((" ", "\t"))
    return link == "=" or link.startswith(":") or (link == " = " and not indented)


def _fits(judged: SecretName, name: str, value: str, in_shell: bool) -> bool:
    """Whether a literal is what a name of this kind would hold if it were a secret."""
    if judged.kind == "pin":
        return value.isdigit() and len(value) <= 8
    if value.lower() == name.lower() or compiled(r"[A-Z]+(?:_[A-Z]+)+\Z").match(value):
        return False  # the name of a field or of an environment variable
    if compiled(r"(?:X-[A-Za-z-]+|\d+(?:\.\d+){2,})\Z").match(value):
        return False  # a header's name, a version or an object identifier
    if " " in value:
        is_phrase = judged.suspicion is Suspicion.PASSWORD or judged.kind == "secret"
        return is_phrase and judged.suspicion >= Suspicion.CREDENTIAL and not compiled(_MESSAGE).search(value)
    if judged.suspicion >= Suspicion.CREDENTIAL:
        if judged.kind in ("key", "token") and value.isdigit() and len(value) < _SHORTEST_GENERIC_SECRET:
            return False  # a numbered constant
        is_field_name = compiled(r"(?i)(?:x-)?(?:api|access|auth|refresh|client|new|old)[_-]?[a-z]{3,8}\Z").match(value)
        return not (is_field_name and judge_name(value))
    if len(value) < _SHORTEST_GENERIC_SECRET:
        return in_shell and value.isalnum() and not value.isalpha() and not value.isdigit()
    if judged.suspicion is Suspicion.LIKELY:
        if in_shell or judged.kind != "key":
            return is_opaque(value) or _is_unlike_a_setting(value, in_shell)
        return is_opaque(value)
    is_digest = compiled(r"[0-9a-f]{40}(?:[0-9a-f]{24})?\Z").match(value) or is_uuid(value)
    is_one_word = compiled(r"[\w+/=-]+\Z").match(value)
    return len(value) >= _SHORTEST_UNNAMED_KEY and bool(is_one_word) and not is_digest and looks_random(value)


def _is_unlike_a_setting(value: str, in_shell: bool) -> bool:
    if value.isalpha() or value.isdigit():
        return in_shell and len(value) >= 12
    return compiled(r"[\d!@#$%^&*]" if in_shell else r"\d.*\d").search(value) is not None
