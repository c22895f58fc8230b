"""Judges from a name how likely its value is to be a secret."""

from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

from cingulum.intake.redaction.scan import compiled
from cingulum.intake.redaction.values import words_of


class Suspicion(IntEnum):
    SLIGHT = 1  # `key`: only a long random value is a secret
    LIKELY = 2  # `pay_key`, `token`: a value that is not made of words
    CREDENTIAL = 3  # `api_key`, `client_secret`: any literal without spaces
    PASSWORD = 4  # any literal


class SecretName(NamedTuple):
    kind: str
    suspicion: Suspicion


# Words that may follow the telling one, as in `SECRET_KEY_BASE` or `API_KEY_PROD`.
_SUFFIXES = (
    r"(?: (?:\d+|[bv]|value|base|hex|data|str|string|text|plain|raw|prod|production|dev|staging|test|live|old|new"
    r"|confirm|confirmation|primary|secondary|backup))+\Z"
)
_NOT_SECRET = (
    r"\b(?:is|has|use|show|max|min|num|forgot|hashed)\b.* \w+\Z"
    r"|\b(?:public|pub|publishable|sort|primary|foreign|partition|range|hash|cache|idempotency|object|row|routing"
    r"|lookup|unique|group|index|dedupe?|issue|project|s 3|file|redis|storage item|host|page|next|continuation"
    r"|cancel|cancellation|eos|bos|pad|unk|sep|cls|mask|design) (?:key|token)\Z"
    r"|\b(?:first|second|next|last|render|single|multi|per|one|two|tests?|will|should|must|to) pass\Z"
)
_JUDGEMENTS = (
    (
        r"(?:pass ?(?:word|wd|phrase|code)|\w pwd|\b(?:pw|psk)|passwort|contrasena|\bsenha)\Z",
        "password",
        Suspicion.PASSWORD,
    ),
    (r"(?:\w |db|pg|ssh|smtp)pass\Z|\A(?:pass|pwd)\Z", "password", Suspicion.CREDENTIAL),
    (r"\bpin(?: code| number)?\Z", "pin", Suspicion.CREDENTIAL),
    (r"secret(?: access)?(?: ?key)?\Z", "secret", Suspicion.CREDENTIAL),
    (
        r"(?:api|access|private|account|auth|encryption|signing|master|licen[cs]e|subscription|app) ?key\Z",
        "key",
        Suspicion.CREDENTIAL,
    ),
    (
        r"(?:api|access|auth|refresh|bearer|bot|session|private|personal|security) ?token\Z",
        "token",
        Suspicion.CREDENTIAL,
    ),
    (r"token\Z|\b(?:jwt|bearer|(?:github|gh|gitlab|azure|devops|ado|docker) pat)\Z", "token", Suspicion.LIKELY),
    (r"\b(?:auth|creds?|credentials?)\Z", "secret", Suspicion.LIKELY),
    (r"\w key\Z", "key", Suspicion.LIKELY),
    (r"\Akey\Z", "key", Suspicion.SLIGHT),
)


@lru_cache(maxsize=4096)
def judge_name(name: str) -> SecretName | None:
    """A name counts by its last word: `db_password` holds a secret, `password_length` does not."""
    words = compiled(_SUFFIXES).sub("", " ".join(words_of(name.rpartition(".")[2])).lower())
    if words == "key" and compiled(r"(?i)(?:api|secret|access|private)\.key\Z").search(name):
        words = "api key"
    if compiled(_NOT_SECRET).search(words):
        return None
    for pattern, kind, suspicion in _JUDGEMENTS:
        if compiled(pattern).search(words):
            return SecretName(kind, suspicion)
    return None
