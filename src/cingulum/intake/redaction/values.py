"""Reads the value after a name, and tells a secret from a placeholder or a word."""

from typing import NamedTuple

from cingulum.intake.redaction.scan import compiled

_OPENING = r"""(?:[bru]|@)?(\\{0,15}+)("{3}|'{3}|["'`“‘])"""
# A second opening quote ends the value too, so that no text is searched twice.
_CLOSING_QUOTES = {"“": "[”“]", "‘": "[’‘]"}
_BARE = r"""(?:[^\s"'`\\，。]++|\\++(?![\s"']))++"""
_LONGEST_VALUE = 65_536
_QUOTE_CONTEXT = 200

_PLACEHOLDER = r"""(?x)
    \$[({] | \$(?:env:\w+|[A-Z_][A-Z0-9_]*|[a-z_][A-Za-z_]*|\d)(?:\Z|[:/]|->|\[) | \#?\{.*\}\Z | \{\{ | <.*>\Z | <[a-z%]
  | (?:%(?:\(\w+\))?[srdv]\W?)+\Z | %\w+%\Z | \[redacted | \[[A-Za-z _-]+\]\Z | [\W_]*\Z
  | .{0,12}(?:\*{3}|•{3}|\.{3}\Z|…\Z)
  | (?i: [\w-]{0,10}x{4,}\Z | x+\Z
       | (?:[a-z]+[_-])?(?:your|insert|replace|enter|paste)[a-z _-]*\Z | [a-z_-]+[_-]here\Z
       | (?:true|false|null|none|nil|undefined|yes|no|on|off|n/a|todo|tbd|redacted|placeholder|string|required
           |optional|password|passwd|secret|token|pass|pwd|value)\Z)
"""
_PIECE = r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+"
_UUID = r"(?i)[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}"
# Words average more letters than this, and the runs of one case in a random string fewer.
_RANDOM_PIECE_LENGTH = 3.2
_SCRAMBLED_PIECE_LENGTH = 2.5


class Value(NamedTuple):
    start: int
    end: int
    text: str
    quoted: bool


def read_value(text: str, position: int, longest_bare: int = _LONGEST_VALUE) -> Value | None:
    """The quoted string or the bare word at a position, without its quotes."""
    opening = compiled(_OPENING).match(text, position)
    if opening is None:
        return _bare(text, position, longest_bare)
    start, escaping, quote = opening.end(), len(opening[1]), opening[2]
    if not text[start : start + 1].isalnum() and _closes_a_string(text, opening.start(2), quote):
        return None
    closer = compiled(rf"(?<!\\)(\\*+){_CLOSING_QUOTES.get(quote, quote)}|\n")
    for closing in closer.finditer(text, start, start + _LONGEST_VALUE):
        if closing[1] is None or len(closing[1]) < escaping:
            break
        # Each level of JSON nesting doubles the backslashes, and adds one before a quote.
        if quote != '"' or len(closing[1]) % (2 * escaping + 2) == escaping:
            end = closing.end() - len(quote) - escaping
            return Value(start, end, text[start:end], quoted=True)
    return _bare(text, start, longest_bare)


def _bare(text: str, position: int, longest: int) -> Value | None:
    word = compiled(_BARE).match(text, position, position + longest)
    return Value(*word.span(), word[0], quoted=False) if word else None


def _closes_a_string(text: str, position: int, quote: str) -> bool:
    """Whether this quote ends a string, as in `input("Password: ")`, rather than starting a value."""
    if not compiled(r"[\s),;}\]]|[+.%]\s|[+.]\w+[+.(]|\Z").match(text, position + len(quote)):
        return False
    line = text[max(0, position - _QUOTE_CONTEXT) : position].rpartition("\n")[2].rpartition("\v")[2]
    escaping = line[len(line.rstrip("\\")) :]
    return line.count(escaping + quote) % 2 == 1


def trimmed(value: Value, punctuation: str) -> Value:
    """A bare value without the punctuation of the sentence or the code around it."""
    if value.quoted:
        return value
    text = value.text.rstrip(punctuation + "\\")
    return Value(value.start, value.start + len(text), text, quoted=False)


def is_placeholder(value: str) -> bool:
    return compiled(_PLACEHOLDER).match(value) is not None


def is_uuid(value: str) -> bool:
    return compiled(_UUID).fullmatch(value) is not None


def words_of(name: str) -> list[str]:
    """The parts of a name in snake, kebab or camel case."""
    return compiled(_PIECE).findall(name)


def looks_random(value: str) -> bool:
    """Whether a string was generated rather than composed of words."""
    if compiled(r"[A-Za-z0-9]{32}").search(value) and not compiled(r"(?:[A-Z]?[a-z]{2,14}+\d?[_-]?)+").fullmatch(value):
        return True
    if is_uuid(value) or compiled(r"(?=[A-Za-z]{0,64}\d)(?=\d{0,64}[A-Za-z])[A-Za-z0-9]{16}").search(value):
        return not compiled(r"(?:[A-Z]?(?=[a-z]{0,4}[aeiouy])[a-z]{3,14}+\d{0,2}+[_.-]?){3,}").fullmatch(value)
    pieces = words_of(value)
    return len(pieces) >= 4 and 10 <= sum(map(len, pieces)) <= _RANDOM_PIECE_LENGTH * len(pieces)


def is_scrambled(value: str) -> bool:
    """Whether a value is a generated password, even if it has brackets or dots and so resembles code or a path."""
    if compiled(r"(?:[a-z]++|[A-Z][a-z]++|I[DV]|[._(),;\[\]]|(?<=[(\[,])\d++)++").fullmatch(value):
        return False  # short names, as in `db.getId(a)`
    pieces = words_of(value)
    has_both_cases = value not in (value.lower(), value.upper())
    return has_both_cases and len(pieces) >= 4 and sum(map(len, pieces)) <= _SCRAMBLED_PIECE_LENGTH * len(pieces)


def is_opaque(value: str) -> bool:
    """Weaker evidence than `looks_random`, for a value whose name already suggests a secret."""
    has_digit_inside = len(value) >= 10 and value.isalnum() and compiled(r"[A-Za-z]\d++[a-z]").search(value)
    return bool(has_digit_inside) or looks_random(value) or is_scrambled(value)


def is_more_than_a_word(value: str) -> bool:
    """Whether a value has the digits, symbols or disorder that words and names lack."""
    return compiled(r"\d|[!@#$%^&*+~?=]").search(value.strip("*")) is not None or looks_random(value)
