"""Characters that a model reads and a person does not see."""

import unicodedata
from collections.abc import Iterator

from cingulum.intake.screening.patterns import compiled

_SELECTORS = r"\ufe00-\ufe0f\U000e0100-\U000e01ef"
_INVISIBLE = (
    r"[\x00-\x08\x0e-\x1f\x7f-\x84\x86-\x9f\xad\u034f\u061c\u115f\u1160\u17b4\u17b5\u180e\u200b-\u200f\u202a-\u202e"
    rf"\u2060-\u206f\u3164\ufeff\uffa0\ufff9-\ufffb\U0001d173-\U0001d17a\U000e0000-\U000e007f{_SELECTORS}]"
)
# The flags of England, Scotland and Wales are the only common emoji spelt with tag characters.
_FLAG_TAGS = frozenset(
    "".join(chr(0xE0000 + ord(letter)) for letter in region) + "\U000e007f" for region in ("gbeng", "gbsct", "gbwls")
)
_BLACK_FLAG = "\U0001f3f4"
_JOINERS = "\u200c\u200d"
_DIRECTION_MARKS = "\u200e\u200f\u061c"
# Embeddings and isolates, which chat apps put around names and phone numbers. Overrides are never ordinary.
_LEFT_TO_RIGHT_FENCES = "\u202a\u202c\u2066\u2068\u2069"
_RIGHT_TO_LEFT_FENCES = "\u202b\u2067"
_RIGHT_TO_LEFT = r"[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]"
# Thai, Lao, Tibetan, Myanmar, Khmer and Mongolian mark the ends of words with invisible characters.
_UNSPACED = r"[\u0e00-\u109f\u1780-\u18af]"
# A selector and a joiner stand together in emoji, and direction marks in threes. Longer runs can spell a message.
_LONGEST_ORDINARY_RUN = 3
# Scripts from Hebrew on use joiners; Latin, Greek and Cyrillic have no need of them.
_FIRST_JOINING_SCRIPT = "\u0590"


def has_hidden(text: str) -> bool:
    return next(_hidden_runs(text), None) is not None


def reveal(text: str) -> str:
    """Show each hidden character as `<U+200B>`. Those that emoji and scripts need are left as they are."""
    pieces, position = [], 0
    for start, end in _hidden_runs(text):
        pieces.append(text[position:start])
        pieces.extend(f"<U+{ord(character):04X}>" for character in text[start:end])
        position = end
    # A lone carriage return is no reason to quarantine, but a terminal would overwrite the line with what follows.
    return compiled(r"\r(?!\n)").sub("<U+000D>", "".join(pieces) + text[position:])


def without_invisible(text: str) -> str:
    return compiled(_INVISIBLE).sub("", text)


def _hidden_runs(text: str) -> Iterator[tuple[int, int]]:
    right_to_left = not text.isascii() and compiled(_RIGHT_TO_LEFT).search(text) is not None
    for match in compiled(_INVISIBLE + "+").finditer(text):
        start, end = match.span()
        before = text[start - 1] if start else "\n"
        if not _is_ordinary(match.group(), before, text[end : end + 1] or "\n", right_to_left):
            yield start, end


def _is_ordinary(run: str, before: str, after: str, right_to_left: bool) -> bool:
    if before == _BLACK_FLAG and run in _FLAG_TAGS:
        return True
    if run in ("\u200b", "\ufeff") and before == " " and not after.isalnum():
        return True  # web pages leave these behind, and one that touches no word disguises none
    if len(run) > _LONGEST_ORDINARY_RUN or len(compiled(f"[{_SELECTORS}]").findall(run)) > 1:
        return False
    return all(_has_purpose(character, before, after, right_to_left) for character in run)


def _has_purpose(character: str, before: str, after: str, right_to_left: bool) -> bool:
    if character == "\xad":
        return True
    if character == "\ufeff":
        return before == "\n"  # the start of the title or of the body
    if character in _DIRECTION_MARKS or character in _LEFT_TO_RIGHT_FENCES:
        return right_to_left or not (before.isalpha() and after.isalpha())
    if character in _RIGHT_TO_LEFT_FENCES:
        return right_to_left
    if character in _JOINERS:
        return _joins(before) or _joins(after)
    if character in "\u200b\u180e\u034f":
        return compiled(_UNSPACED).search(before + after) is not None
    if "\ufe00" <= character <= "\ufe0f":
        return not before.isascii() or before in "#*0123456789"  # keycaps start with ASCII
    if "\U000e0100" <= character <= "\U000e01ef":
        return unicodedata.name(before, "").startswith("CJK")
    return False


def _joins(character: str) -> bool:
    """A letter or mark of a joining script, or an emoji, which may be newer than Python's tables."""
    return character >= _FIRST_JOINING_SCRIPT and unicodedata.category(character)[0] in "LMSC"
